/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=stats. */
#include <inttypes.h>

#include "analysis/trace/call_stats.h"
#include "output/text/trace_fields.h"

enum { USUAL_CANDIDATES = 10 };

static const char explanation[] =
	"\n"
	"  calls       Those that begin in the trace.\n"
	"  self        Time in the function, and in what it calls that is not traced.\n"
	"  on stack    Time from its entries to its exits.  A * marks recursion, of which\n"
	"              only the outermost calls count here.\n"
	"  %           Of all the CPU time in traced calls.\n"
	"  waiting     Time without a CPU: asleep, blocked or preempted.\n"
	"  one call    From entry to exit, with waiting, of those that have both in the\n"
	"              trace.  The median and the 99th percentile are within 2%.\n"
	"              A call in a coroutine leaves out the time for which it is suspended.\n"
	"  longest at  When the longest call began, in seconds; give it to --since.\n";

static void write_count(struct printer *out, uint64_t count, const char *one, const char *many,
			const char *after)
{
	print_format(out, "%" PRIu64 " %s%s", count, count == 1 ? one : many, after);
}

static void write_totals(struct printer *out, const struct call_stats *stats)
{
	print(out, "Trace statistics:\n\n");
	write_count(out, stats->modules, "module", "modules", ", ");
	write_count(out, stats->rows.length, "function", "functions", ", ");
	write_count(out, stats->threads, "thread", "threads", ", ");
	write_count(out, stats->entries + stats->exits + stats->marks, "event", "events", " (");
	write_count(out, stats->entries, "entry", "entries", ", ");
	write_count(out, stats->exits, "exit", "exits", ", ");
	write_count(out, stats->marks, "mark", "marks", ")\n");
	if (!stats->has_times) {
		print(out, "The trace has no time stamps.\n\n       calls  name\n");
		return;
	}
	print(out, "In traced calls: ");
	write_duration_in_text(out, stats->total.cpu_ns);
	print(out, " of CPU time, and ");
	write_duration_in_text(out, stats->total.wait_ns);
	print(out, " waiting\nSubtracted: ");
	write_duration_in_text(out, stats->hook_ns);
	print(out, " for the hooks of each call; with the profiler's other work, ");
	write_duration_in_text(out, stats->subtracted_ns);
	print(out, " in all\n\n"
		   "             ---------- CPU time ----------- ----- waiting -----"
		   " --------------------------- one call --------------------------\n"
		   "       calls      self     %  on stack     %      self  on stack"
		   "  shortest      mean    median       99%   longest    longest at  name\n");
}

static void write_share(struct printer *out, double time_ns, const struct call_stats *stats)
{
	write_duration(out, time_ns);
	print_column(out, 5, 1, fmin(percent_of(time_ns, stats->total.cpu_ns), 100));
}

static void write_durations(struct printer *out, const struct durations *durations)
{
	if (!durations->count) {
		print_spaces(out, 5 * DURATION_WIDTH + MOMENT_WIDTH);
		return;
	}
	write_duration(out, durations->shortest_ns);
	write_duration(out, durations->sum_ns / (double)durations->count);
	write_duration(out, durations_quantile_ns(durations, 0.5));
	write_duration(out, durations_quantile_ns(durations, 0.99));
	write_duration(out, durations->longest_ns);
	write_moment(out, durations->longest_start_ns);
}

static void write_name_of(struct printer *out, const struct function_stats *function)
{
	print(out, "  ");
	write_call(out, function->function, NULL);
	print(out, function->is_recursive ? " *\n" : "\n");
}

static void write_row(struct printer *out, const struct call_stats *stats,
		      const struct function_stats *function)
{
	print_count(out, 12, function->calls);
	if (stats->has_times) {
		write_share(out, function->self.cpu_ns, stats);
		write_share(out, function->on_stack.cpu_ns, stats);
		write_waiting(out, function->self.wait_ns);
		write_waiting(out, function->on_stack.wait_ns);
		write_durations(out, &function->durations);
	}
	write_name_of(out, function);
}

static void write_candidates(struct printer *out, const struct call_stats *stats, uint64_t most)
{
	print_format(out, "\nInlining candidates, with at least %d calls of at most %d ns:",
		     CANDIDATE_LEAST_CALLS, CANDIDATE_LONGEST_NS);
	if (!stats->candidates.length) {
		print(out, " none\n");
		return;
	}
	print(out, "\n\n       calls  CPU each    saving     %  name\n");
	for (size_t i = 0; i < stats->candidates.length && i < most; i++) {
		const struct function_stats *function = stats->candidates.items[i];
		double saving_ns = (double)function->calls * stats->call_ns;

		print_count(out, 12, function->calls);
		write_duration(out, function->on_stack.cpu_ns / (double)function->calls);
		write_duration(out, saving_ns);
		print_column(out, 5, 1, percent_of(saving_ns, stats->total.cpu_ns));
		write_name_of(out, function);
	}
	print(out, "\nThe saving is estimated at ");
	write_duration_in_text(out, stats->call_ns);
	print(out, " a call, from what an empty function took in this run.\n");
}

struct error *call_stats_write(struct output *output, const void *result)
{
	const struct call_stats *stats = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	write_totals(out, stats);
	for (size_t i = 0; i < stats->rows.length && (!style->top || i < style->top); i++)
		write_row(out, stats, stats->rows.items[i]);
	if (!stats->has_times)
		return NULL;
	if (!style->brief)
		print(out, explanation);
	write_candidates(out, stats, style->top ? style->top : USUAL_CANDIDATES);
	return NULL;
}
