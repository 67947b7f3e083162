/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/trace_notes.h"

#include <inttypes.h>

#include "symbols/code/instrumentation.h"

/* gmon-run --trace is no advice where it cannot work, or may be what has just been tried. */
static const char *advise_on_tracing(const struct profile *profile)
{
	const struct object *object = profile->symtab->object;

	if (object_starts_profile(object) || object->cpu != CPU_X86_64)
		return "A trace needs code that is compiled and linked with gmon-cc --trace, and a run without GMON_TRACE=off.";
	if (profile->uncounted.was_patching)
		return "Under gmon-run that takes --trace, not --count alone or --trace=off, and a call of a function that it can trace.";
	return "Run the program with gmon-run --trace; or compile and link with gmon-cc --trace, and run it again.";
}

struct error *trace_missing_error(const struct profile *profile)
{
	const struct record *record = profile->records.length ? *profile->records.items : NULL;

	if (record && record->is_sum)
		return error_advise(error_new(record->path,
					      "this view needs a trace, and a sum keeps none"),
				    "Name the profiles that it was made from.");
	return error_advise(error_new(record ? record->path : NULL,
				      "this view needs a trace, and %s",
				      record ? "this record has none" :
					       "the profile has no record that could hold one"),
			    "%s", advise_on_tracing(profile));
}

/* What a trace can say of itself. */
static const struct flaw {
	size_t flag; /* its offset in struct trace_facts */
	const char *text;
	const char *after_limit; /* unless it is NULL, the text goes on with the limit and this */
} flaws[] = {
	{ offsetof(struct trace_facts, is_full), "the trace reached its limit of",
	  "so it has only its start and each thread's last events; raise GMON_TRACE_SIZE, or set GMON_TRACE_RING or a filter" },
	{ offsetof(struct trace_facts, has_wrapped), "the trace is a ring of",
	  "so it has only the end of the run" },
	{ offsetof(struct trace_facts, was_unwritable),
	  .text = "the trace could not all be written, so events are missing" },
	{ offsetof(struct trace_facts, was_disturbed),
	  .text = "a signal handler switched stacks in the middle of a hook, so some events and their nesting may be wrong" },
	{ offsetof(struct trace_facts, has_lost_stack),
	  .text = "a coroutine could not be followed across a switch, as when several share one stack, or one moves to another thread before the first has made a traced call; the times and the nesting of its calls are in doubt, but those of the flat profile hold" },
	{ offsetof(struct trace_facts, had_shared_storage),
	  .text = "a task made by clone shared a thread's local storage, so the trace of that thread stops there, and its counts may be too low" },
};

/* One note stands for all processes that have the flaw. */
static void diagnose_flaw(const struct traces *traces, const struct flaw *flaw, struct notes *notes)
{
	const struct trace_file *first = NULL;
	size_t count = 0;

	FOR_EACH (process, traces->processes)
		if (*(const bool *)((const char *)&(*process)->file.facts + flaw->flag) && !count++)
			first = &(*process)->file;
	if (!first)
		return;

	const char *path = first->process->record->path;
	AUTO(pointer)
	char *where = count > 1 ? text_format("%s (like %zu more)", path, count - 1) :
				  xstrdup(path);

	if (flaw->after_limit)
		note(notes, "%s: %s %" PRIu64 " KB, %s", where, flaw->text,
		     first->facts.size_limit >> 10, flaw->after_limit);
	else
		note(notes, "%s: %s", where, flaw->text);
}

void diagnose_trace_files(const struct traces *traces, struct notes *notes)
{
	uint64_t lost_calls = 0;

	FOR_EACH (process, traces->processes) {
		if ((*process)->file.damage)
			note_error(notes, (*process)->file.damage,
				   "events are missing, so counts and times may be too low");
		lost_calls += (*process)->file.facts.lost_calls;
	}
	for (size_t i = 0; i < ARRAY_SIZE(flaws); i++)
		diagnose_flaw(traces, &flaws[i], notes);
	if (lost_calls)
		note(notes,
		     "%" PRIu64
		     " calls are missing from the trace: over a million deep, in a long signal handler, or for lack of memory",
		     lost_calls);
	if (traces->processes.length && !traces->threads.length)
		note(notes,
		     "the trace has no events of these threads: it was paused, or its filters chose nothing");
}

static bool is_notable(double part_ns, double whole_ns)
{
	const double least_ns = 1e6, least_share = 0.05;

	return part_ns > least_ns && part_ns > least_share * whole_ns;
}

static void diagnose_switches(struct spent doubtful, struct spent total, struct notes *notes)
{
	if (is_notable(doubtful.cpu_ns, total.cpu_ns))
		note(notes,
		     "%.0f%% of the CPU time is next to switches between coroutines, with no traced entry or exit to tell on which side; the flat profile will show where it belongs, as will a traced function around each switch",
		     fmin(100 * doubtful.cpu_ns / total.cpu_ns, 100));
	if (is_notable(doubtful.wait_ns, total.wait_ns))
		note(notes,
		     "%.0f%% of the waiting is next to switches between coroutines, and may belong to the calls on either side",
		     fmin(100 * doubtful.wait_ns / total.wait_ns, 100));
}

static void diagnose_ends(struct spent doubtful, struct spent total, struct notes *notes)
{
	if (is_notable(doubtful.cpu_ns, total.cpu_ns))
		note(notes,
		     "%.0f%% of the CPU time is at the ends of calls that did not return; part of it may belong where their exceptions or jumps landed, as the flat profile will show",
		     fmin(100 * doubtful.cpu_ns / total.cpu_ns, 100));
	if (is_notable(doubtful.wait_ns, total.wait_ns))
		note(notes,
		     "%.0f%% of the waiting is next to calls whose ends were not seen, after a tail call of untraced code or a jump; it may belong to them or to their callers",
		     fmin(100 * doubtful.wait_ns / total.wait_ns, 100));
}

/* Time ready to run is known only for whole processes, of which a report may show a part. */
static void diagnose_ready_time(const struct traces *traces, struct spent total,
				struct notes *notes)
{
	const double least_ns = 50e6;
	double ready_ns = 0;

	FOR_EACH (process, traces->processes) {
		if ((*process)->file.process->has_ready_time)
			ready_ns += (double)(*process)->file.process->ready_ns;
	}
	ready_ns = fmin(ready_ns, total.wait_ns);
	if (ready_ns >= least_ns && is_notable(ready_ns, fmin(total.cpu_ns, total.wait_ns)))
		note(notes,
		     "up to %.2f s of the %.2f s of waiting was not blocked but ready to run, with no CPU free",
		     ready_ns / NS_PER_SECOND, total.wait_ns / NS_PER_SECOND);
}

void diagnose_trace_times(const struct traces *traces, const struct spent *total,
			  struct notes *notes)
{
	struct doubtful_time doubtful = { 0 };
	struct spent replayed = { 0 };

	FOR_EACH (thread, traces->threads) {
		doubtful_time_add(&doubtful, thread->replayed->doubtful);
		spent_add(&replayed, thread->replayed->spent);
	}
	if (!total)
		total = &replayed;
	diagnose_ends(doubtful.at_ends, *total, notes);
	diagnose_switches(doubtful.at_switches, *total, notes);
	diagnose_ready_time(traces, *total, notes);
}

void diagnose_trace_range(const struct traces *traces, struct notes *notes)
{
	double end_ns = 0;
	bool is_reached = !traces->processes.length;

	FOR_EACH (process, traces->processes) {
		end_ns = fmax(end_ns, (*process)->end_ns);
		is_reached |= traced_limits(traces, *process).range.since_ns <= (*process)->end_ns;
	}
	if (!is_reached)
		note(notes, "--since is later than the last known time of the run, %.6f s",
		     end_ns / NS_PER_SECOND);
}

/* gmon-run counts, but cannot trace, two functions of the compiler's startup code in a module. */
static uint64_t count_startup_calls(const struct traces *traces)
{
	uint64_t count = 0;

	FOR_EACH (traced, traces->processes) {
		const struct process *process = (*traced)->file.process;

		FOR_EACH (mapping, process->mappings)
			count += process->is_launched && mapping->has_calls ? 2 : 0;
	}
	return count;
}

void diagnose_call_stats(const struct call_stats *stats, const struct traces *traces,
			 struct notes *notes)
{
	const double least_subtracted_ns = 2e6;
	uint64_t traced = stats->entries - stats->libc_entries, counted = traces->counted_calls;
	bool is_filtered = traces->functions->roots->length || traces->functions->has_hidden ||
			   traces->limits.depth < UINT32_MAX ||
			   !time_range_is_whole(traces->limits.range);

	/* A process may die between the two hooks of a call. */
	if (!is_filtered && traced + traces->threads.length < counted)
		note_if(counted - traced > count_startup_calls(traces), notes,
			"the trace has %" PRIu64 " of the %" PRIu64
			" calls that were counted; the others were not traced, and their time is their traced callers'",
			traced, counted);
	if (stats->parts.is_cut)
		note(notes,
		     "over %d calls of coroutines were unfinished or had moved between threads, so the figures for one call leave some of those out; choose less with --since and --until",
		     MOST_SPLIT_CALLS);
	if (stats->subtracted_ns > 2 * stats->total.cpu_ns &&
	    stats->subtracted_ns > least_subtracted_ns)
		note(notes,
		     "the hooks took longer than the program, so times are uncertain by about %.0f ns for each call, traced or filtered, and a callee may seem longer than its caller; the flat profile's samples do not depend on that",
		     fmax(1, stats->hook_ns / 10));
}

void diagnose_timeline(const struct timeline_budget *budget, const char *holder,
		       struct notes *notes)
{
	if (budget->kept_calls < budget->calls && budget->least_ns == -INFINITY)
		note(notes,
		     "the call nesting has the first %" PRIu64 " calls of %" PRIu64
		     "; for more, raise --top",
		     budget->kept_calls, budget->calls);
	else if (budget->kept_calls < budget->calls)
		note(notes,
		     "%s the %" PRIu64 " calls of %.3f us or more, of %" PRIu64
		     "; for shorter ones, choose less with --since and --until, or raise --top",
		     holder, budget->kept_calls, budget->least_ns / 1000, budget->calls);
	if (budget->mark_stride > 1)
		note(notes, "%s one in %" PRIu64 " of the %" PRIu64 " marks", holder,
		     budget->mark_stride, budget->marks);
}
