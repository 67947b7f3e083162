/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/call_stats.h"

#include "base/progress.h"

static void enter(struct call_stats *stats, const struct step *step)
{
	struct function_stats *function = &stats->functions.items[step->function];

	function->is_seen = true;
	function->is_recursive |= function->open_count++ > 0;
	function->calls += !step->is_resumed;
}

static void add_part(struct call_stats *stats, const struct step *step, size_t process)
{
	struct joined_call call;

	if (call_parts_add(&stats->parts, step, process, &call))
		durations_add(&stats->functions.items[step->function].durations, call.duration_ns,
			      call.start_ns);
}

static void leave(struct call_stats *stats, const struct step *step, size_t process)
{
	struct function_stats *function = &stats->functions.items[step->function];

	stats->exits += step->ending <= ENDING_JUMP;
	spent_add(&function->self, step->self);
	if (!--function->open_count)
		spent_add(&function->on_stack, step->total);
	if (step_is_whole(step))
		durations_add(&function->durations, spent_ns(step->total), step->start_ns);
	else if (step->part)
		add_part(stats, step, process);
}

static void add_thread(struct call_stats *stats, struct replay *replay)
{
	const struct traced_process *process = replay->thread->process;
	uint64_t entries = 0, steps = 0;

	for (struct step step; replay_next(replay, &step); steps++) {
		if (step.kind == STEP_ENTER) {
			enter(stats, &step);
			entries++;
		} else if (step.kind == STEP_LEAVE) {
			leave(stats, &step, process->number);
		} else {
			stats->marks += step.kind == STEP_MARK;
		}
	}
	if (!steps)
		return;
	stats->threads++;
	stats->subtracted_ns += replay->subtracted_ns;
	/* Processes differ a little; that of the busiest thread speaks for all. */
	if (entries >= stats->most_entries) {
		stats->most_entries = entries;
		stats->hook_ns = process->whole_ns;
		stats->call_ns = process->call_ns;
	}
}

static int by_time(const void *left, const void *right)
{
	const struct function_stats *const *a = left, *const *b = right;

	ORDER_BY((*b)->self.cpu_ns, (*a)->self.cpu_ns);
	ORDER_BY((*b)->self.wait_ns, (*a)->self.wait_ns);
	ORDER_BY((*b)->calls, (*a)->calls);
	return strcmp((*a)->function->name, (*b)->function->name);
}

static int by_calls(const void *left, const void *right)
{
	const struct function_stats *const *a = left, *const *b = right;

	ORDER_BY((*b)->calls, (*a)->calls);
	return by_time(left, right);
}

static bool is_candidate(const struct function_stats *function)
{
	return function->calls >= CANDIDATE_LEAST_CALLS && !function->is_recursive &&
	       !function->function->is_libc &&
	       function->on_stack.cpu_ns <= CANDIDATE_LONGEST_NS * (double)function->calls;
}

static void add_row(struct call_stats *stats, struct function_stats *function)
{
	function->self.cpu_ns = fmax(function->self.cpu_ns, 0);
	function->on_stack.cpu_ns = fmax(function->on_stack.cpu_ns, function->self.cpu_ns);
	spent_add(&stats->total, function->self);
	stats->entries += function->calls;
	stats->libc_entries += function->function->is_libc ? function->calls : 0;
	ARRAY_PUSH(stats->rows) = function;
	if (stats->has_times && is_candidate(function))
		ARRAY_PUSH(stats->candidates) = function;
}

void call_stats_init(struct call_stats *stats, const struct traces *traces)
{
	AUTO(pointer) bool *has_module = XCNEWVEC(bool, NO_MODULE + 1);

	*stats = (struct call_stats){ .has_times = traces->has_times };
	FOR_EACH (function, *traces->functions)
		ARRAY_PUSH(stats->functions) = (struct function_stats){ .function = function };
	progress_start("reading the trace", traces->size);
	FOR_EACH (thread, traces->threads) {
		AUTO(replay) struct replay replay;

		replay_init(&replay, traces, thread, SIZE_MAX);
		add_thread(stats, &replay);
	}
	progress_stop();
	has_module[NO_MODULE] = true;
	FOR_EACH (function, stats->functions) {
		if (!function->is_seen)
			continue;
		add_row(stats, function);
		stats->modules += !has_module[function->function->module];
		has_module[function->function->module] = true;
	}
	/* Calls cannot have taken more than all the time. */
	stats->call_ns = fmin(stats->call_ns, stats->total.cpu_ns / (double)(stats->entries + 1));
	ARRAY_SORT(stats->rows, by_time);
	ARRAY_SORT(stats->candidates, by_calls);
}

void call_stats_fini(struct call_stats *stats)
{
	FOR_EACH (function, stats->functions)
		durations_fini(&function->durations);
	call_parts_fini(&stats->parts);
	free(stats->functions.items);
	free(stats->rows.items);
	free(stats->candidates.items);
}
