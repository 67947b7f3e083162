/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on what the records cover, and on what they lack. */
#include <inttypes.h>

#include "diagnostics/diagnose.h"
#include "diagnostics/run_times.h"

/* The processes that have something in common. */
struct group {
	size_t count;
	const struct process *first;
};

static void join(struct group *group, const struct process *process)
{
	if (!group->count++)
		*group = (struct group){ 1, process };
}

static void tell(struct group group, const char *what, struct notes *notes)
{
	if (!group.count)
		return;

	AUTO(pointer)
	char *others = group.count > 1 ? text_format(" (like %zu more)", group.count - 1) : NULL;

	note(notes, "%s: process %" PRIu64 "%s %s", group.first->record->path, group.first->pid,
	     others ? others : "", what);
}

void diagnose_endings(const struct profile *profile, struct notes *notes)
{
	struct group running = { 0 }, killed = { 0 }, unseen = { 0 }, lost = { 0 }, damaged = { 0 };

	FOR_EACH (record, profile->records) {
		if ((*record)->damage)
			note_error(
				notes, (*record)->damage,
				"it is read up to the damage, so counts and times may be too low");
		FOR_EACH (process, (*record)->processes) {
			if (process->end == END_NOT_YET)
				join(&running, process);
			if (process->end == END_SIGNAL)
				join(&killed, process);
			if (process->end == END_UNSEEN)
				join(&unseen, process);
			if (process->end == END_UNKNOWN)
				join(&lost, process);
			if (process->is_damaged && !(*record)->damage)
				join(&damaged, process);
		}
	}
	tell(running, "is still running, so the run did not finish yet; this is its profile so far",
	     notes);
	if (killed.count) {
		AUTO(pointer)
		char *what = text_format("did not finish: it got signal %" PRIu64
					 "; this is its profile up to then",
					 killed.first->end_signal);

		tell(killed, what, notes);
	}
	tell(unseen,
	     "went on by exec as a program that is not profiled, or ended without exit or _exit; this is its profile up to then",
	     notes);
	tell(lost,
	     "did not finish: it ended by a signal, or else by an exec or exit that the profiler could not see; this is its profile up to then",
	     notes);
	tell(damaged, "came from a damaged record, so its counts and times may be too low", notes);
}

void diagnose_uncounted_runs(const struct profile *profile, struct notes *notes)
{
	AUTO(counter) struct counter calls = { 0 };
	size_t uncounted = 0;

	FOR_EACH_PROCESS (process, *profile)
		counter_add(&calls, (struct counter_key){ .first = process->run_id },
			    process->calls > 0);
	FOR_EACH (run, calls)
		uncounted += !run->count;
	if (uncounted && uncounted < calls.length && profile->is_launched)
		note(notes,
		     "%zu of the %zu runs counted no calls, so counts are too low for the times, and times per call too high",
		     uncounted, calls.length);
}

static bool is_worth_telling(double part_ns, const struct run_times *times)
{
	return part_ns >= 0.05 * NS_PER_SECOND && part_ns >= times->wall_ns / 20;
}

static char *describe_time_off_cpu(const struct run_times *times)
{
	static const char ready[] = "ready to run, with no CPU free";
	double ready_ns = times->ready_ns, waiting_ns = times->blocked_ns;
	bool has_waited = is_worth_telling(waiting_ns, times);

	if (has_waited && times->lacks_ready_time)
		return text_format(", so %s%.2f s waiting or ready to run",
				   times->is_unfinished ? "at least " : "",
				   waiting_ns / NS_PER_SECOND);
	if (has_waited && is_worth_telling(ready_ns, times))
		return text_format(", so %.2f s waiting (blocked) and %.2f s %s",
				   waiting_ns / NS_PER_SECOND, ready_ns / NS_PER_SECOND, ready);
	if (has_waited)
		return text_format(", so %.2f s waiting (blocked)", waiting_ns / NS_PER_SECOND);
	if (is_worth_telling(ready_ns, times))
		return text_format(", and %.2f s %s", ready_ns / NS_PER_SECOND, ready);
	return xstrdup("");
}

static char *describe_wall_time(const struct run_times *times)
{
	double wall = times->wall_ns / NS_PER_SECOND;
	const char *least = times->is_unfinished ? "at least " : "";
	AUTO(pointer) char *off_cpu = describe_time_off_cpu(times);

	if (times->processes > 1)
		return text_format("%zu processes and %s%.2f s of wall time%s", times->processes,
				   least, wall, off_cpu);
	return text_format("%s%.2f s of wall time%s", least, wall, off_cpu);
}

static char *describe_rate(const struct run_times *times)
{
	const double least_sampled_ns = 0.1 * NS_PER_SECOND, least_share = 0.75;
	double mean_rate = times->sampled_ns < least_sampled_ns ?
				   times->highest_rate :
				   (double)times->samples * NS_PER_SECOND / times->sampled_ns;
	AUTO(pointer)
	char *rate = times->lowest_rate == times->highest_rate ?
			     text_format("%" PRIu32, times->lowest_rate) :
			     text_format("%" PRIu32 " to %" PRIu32, times->lowest_rate,
					 times->highest_rate);

	if (times->wanted_rate)
		return text_format("%s Hz (the kernel's tick; %" PRIu32 " Hz needs perf events)",
				   rate, times->wanted_rate);
	if (mean_rate < least_share * times->lowest_rate)
		return text_format(
			"%s Hz (%.0f Hz on average: brief threads, system calls and deep stacks get fewer)",
			rate, mean_rate);
	return text_format("%s Hz", rate);
}

/* The reports' total is not the clock's, so a reader who sees both is told. */
static char *describe_total(const struct run_times *times, double unsampled_ns)
{
	AUTO(pointer) char *by_clock = text_format("%.2f", times->cpu_ns / NS_PER_SECOND);
	AUTO(pointer)
	char *by_samples = text_format("%.2f", (times->sampled_ns + unsampled_ns) / NS_PER_SECOND);

	if (!times->samples || !strcmp(by_clock, by_samples))
		return xstrdup("");
	return text_format("; the reports total %s s", by_samples);
}

/*
 * The reports show CPU time, which misleads if the run has mostly done something else.  Lack of a
 * CPU leaves them true, unless it can sway the kernel's tick.
 */
static bool is_much_off_cpu(const struct run_times *times)
{
	return (is_worth_telling(times->blocked_ns, times) &&
		times->blocked_ns >= times->wall_ns / 4) ||
	       (times->has_ticks_only && is_worth_telling(times->ready_ns, times));
}

static bool is_large(double part_ns, const struct run_times *times)
{
	return part_ns >= 0.05 * NS_PER_SECOND && part_ns >= times->cpu_ns / 10;
}

void diagnose_coverage(const struct selection *selection, bool report_has_times,
		       struct notes *notes)
{
	const struct profile *profile = selection->profile;
	bool is_whole = time_range_is_whole(selection->settings->range);
	double unsampled_ns = profile->sampling[MEASURE_CPU_TIME].unsampled;
	const double least_children_ns = 0.02 * NS_PER_SECOND, least_share = 0.02;
	struct run_times times = run_times_of(profile);

	if (!times.processes)
		return;

	AUTO(pointer) char *wall = describe_wall_time(&times);
	AUTO(pointer) char *rate = describe_rate(&times);
	AUTO(pointer)
	char *total = is_whole ? describe_total(&times, unsampled_ns) : xstrdup("");

	note_if(is_whole && !report_has_times && is_much_off_cpu(&times), notes,
		"%.2f s of CPU time in %s; %" PRIu64 " samples at %s%s",
		times.cpu_ns / NS_PER_SECOND, wall, times.samples, rate, total);
	if (unsampled_ns > 0)
		note_if(!is_whole || is_large(unsampled_ns, &times), notes,
			"no sample saw %.2f s of the CPU time, which %s: brief threads and processes, or threads that cannot be sampled",
			unsampled_ns / NS_PER_SECOND,
			is_whole ? "is the row <unsampled>" :
				   "a range of time leaves out, so that shares may be too high");
	if (times.children_ns > least_children_ns && times.children_ns > least_share * times.cpu_ns)
		note_if(is_large(times.children_ns, &times), notes,
			"child processes used %.2f s of CPU time that is in none of these profiles: in other programs, in starting and ending, or in brief children that called no counted function",
			times.children_ns / NS_PER_SECOND);
}

void diagnose_stacks(const struct costs *costs, struct notes *notes)
{
	AUTO(pointer) bool *is_cut = XCNEWVEC(bool, costs->frames.length);
	const struct measure *measure = &costs->sampling->measure;
	double cut = 0;

	for (size_t i = 1; i < costs->frames.length; i++) {
		const struct frame *frame = &costs->stacks.items[i];

		is_cut[i] = frame->is_cut || is_cut[frame->parent];
		cut += is_cut[i] ? costs->frames.items[i].self : 0;
	}
	if (cut > costs->sampled / 100)
		note(notes,
		     "the stacks of %.2f %c (%.0f%%) are incomplete: too deep, switched, or in code without unwind tables; beyond their ends, callers' times are estimated from calls, and lines get none",
		     measure_in_units(measure, cut), measure->unit.letter,
		     100 * cut / costs->sampled);
}
