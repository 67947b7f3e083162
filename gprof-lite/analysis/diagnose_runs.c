/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/diagnose_runs.h"

#include <inttypes.h>

/* The processes that have something in common. */
struct group {
	size_t count;
	const struct recording *recording;
	const struct process *first;
};

static void join(struct group *group, const struct recording *recording,
		 const struct process *process)
{
	if (!group->count++)
		*group = (struct group){ 1, recording, process };
}

static void tell(struct group group, const char *what)
{
	if (!group.count)
		return;

	AUTO(pointer)
	char *others = group.count > 1 ? text_format(" (like %zu more)", group.count - 1) : NULL;

	note("%s: process %" PRIu64 "%s %s", group.recording->path, group.first->chunk.pid,
	     others ? others : "", what);
}

void diagnose_endings(const struct runs *runs)
{
	struct group running = { 0 }, unfinished = { 0 }, damaged = { 0 };

	FOR_EACH (recording, runs->recordings) {
		if ((*recording)->is_repeat)
			continue;
		if ((*recording)->damage)
			error_note(
				(*recording)->damage,
				"it is read up to the damage, so counts and times may be too low");
		FOR_EACH (process, (*recording)->processes) {
			if ((*recording)->is_running)
				join(&running, *recording, process);
			else if (!(process->chunk.flags & GMON_PROCESS_FINISHED))
				join(&unfinished, *recording, process);
			if ((process->chunk.flags & GMON_PROCESS_DAMAGED) && !(*recording)->damage)
				join(&damaged, *recording, process);
		}
	}
	tell(running,
	     "is still running, so the run did not finish yet; this is its profile so far");
	tell(unfinished,
	     "did not finish: it was killed, or ended by a crash, _exit or exec; this is its profile up to then");
	tell(damaged, "came from a damaged record, so its counts and times may be too low");
}

struct coverage {
	size_t processes;
	double cpu_ns, wall_ns, unsampled_ns;
	uint64_t samples;
	uint32_t lowest_rate, highest_rate, wanted_rate;
};

static void add_process(struct coverage *coverage, const struct process *process)
{
	const struct gmon_process_chunk *chunk = &process->chunk;
	double sampled_ns = (double)chunk->periods * process_period_ns(process);
	double cpu_ns = (double)chunk->cpu_ns;
	uint32_t rate = process_real_rate(process);

	/* The clocks are read less often than samples are taken. */
	if (!(chunk->flags & GMON_PROCESS_FINISHED) && sampled_ns > cpu_ns)
		cpu_ns = sampled_ns;
	coverage->cpu_ns += cpu_ns;
	coverage->unsampled_ns += (double)chunk->unsampled_periods * process_period_ns(process);
	coverage->samples += chunk->samples;
	if ((double)chunk->wall_ns > coverage->wall_ns)
		coverage->wall_ns = (double)chunk->wall_ns;
	if (!coverage->processes++ || rate < coverage->lowest_rate)
		coverage->lowest_rate = rate;
	if (rate > coverage->highest_rate)
		coverage->highest_rate = rate;
	if (rate < chunk->rate_hz)
		coverage->wanted_rate = (uint32_t)chunk->rate_hz;
}

static char *describe_wall_time(const struct coverage *coverage)
{
	double wall = coverage->wall_ns / NS_PER_UNIT;
	double waiting = wall - coverage->cpu_ns / NS_PER_UNIT;

	if (coverage->processes > 1)
		return text_format("%zu processes, the longest with %.2f s of wall time",
				   coverage->processes, wall);
	if (waiting >= 0.05 && waiting >= wall / 20)
		return text_format("%.2f s of wall time, so %.2f s waiting", wall, waiting);
	return text_format("%.2f s of wall time", wall);
}

void diagnose_coverage(const struct runs *runs)
{
	struct coverage coverage = { 0 };

	FOR_EACH_PROCESS(process, *runs)
	add_process(&coverage, process);
	if (!coverage.processes)
		return;

	AUTO(pointer) char *wall = describe_wall_time(&coverage);
	AUTO(pointer)
	char *rate = coverage.lowest_rate == coverage.highest_rate ?
			     text_format("%" PRIu32, coverage.lowest_rate) :
			     text_format("%" PRIu32 " to %" PRIu32, coverage.lowest_rate,
					 coverage.highest_rate);
	AUTO(pointer)
	char *reason = coverage.wanted_rate ?
			       text_format(" (the kernel's tick; %" PRIu32 " Hz needs perf events)",
					   coverage.wanted_rate) :
			       xstrdup("");

	note("%.2f s of CPU time in %s; %" PRIu64 " samples at %s Hz%s",
	     coverage.cpu_ns / NS_PER_UNIT, wall, coverage.samples, rate, reason);
	if (coverage.unsampled_ns > 0)
		note("no sample saw %.2f s of it, which is the row <unsampled>: brief threads, or threads that cannot be sampled",
		     coverage.unsampled_ns / NS_PER_UNIT);
}

void diagnose_stacks(const struct tally *tally)
{
	AUTO(pointer) bool *is_cut = XCNEWVEC(bool, tally->frames.length);
	double cut_ns = 0;

	for (size_t i = 1; i < tally->frames.length; i++) {
		const struct tallied_frame *frame = &tally->frames.items[i];

		is_cut[i] = frame->is_cut || is_cut[frame->parent];
		cut_ns += is_cut[i] ? frame->self_ns : 0;
	}
	if (cut_ns > tally->sampled_ns / 100)
		note("the stacks of %.2f s (%.0f%%) are incomplete: too deep, switched, or in code without unwind tables; beyond their ends, callers' times are estimated from calls",
		     cut_ns / NS_PER_UNIT, 100 * cut_ns / tally->sampled_ns);
}
