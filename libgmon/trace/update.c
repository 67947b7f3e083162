/* SPDX-License-Identifier: MIT */
#include "trace/update.h"

#include "trace/events/events.h"

GMON_HOOK_PATH static void move_clock(struct gmon_thread_trace *thread, uint64_t ticks)
{
	struct gmon_thread_clock *clock = &thread->clock;
	uint64_t queued_ticks = gmon_queue_first_ticks(&thread->queue);

	/* The events of a handler that has interrupted this hook will follow this one's. */
	if (queued_ticks < ticks)
		ticks = queued_ticks;
	if (ticks <= clock->now.ticks)
		return;

	uint64_t gap_ticks = ticks - clock->now.ticks;

	clock->now.ticks = ticks;
	if (gap_ticks > clock->checked_gap_ticks && !thread->queue.count)
		gmon_thread_clock_check_gap(clock, gap_ticks);
}

GMON_HOOK_PATH void gmon_update_clock(const struct gmon_update *update)
{
	move_clock(update->thread, update->ticks);
}

GMON_HOOK_PATH void gmon_end_calls(const struct gmon_update *update, uint32_t depth,
				   enum gmon_word_kind kind)
{
	for (uint32_t open = update->thread->calls.depth; open > depth; open--) {
		gmon_update_clock(update);
		gmon_events_leave(update->thread, kind);
	}
}

GMON_HOOK_PATH void gmon_drop_calls(const struct gmon_update *update, uint32_t depth)
{
	struct gmon_thread_trace *thread = update->thread;
	const struct gmon_open_calls *calls = &thread->calls;
	const struct gmon_open_call *top = gmon_innermost(calls);
	uint32_t open = calls->depth;
	bool was_seen_over = calls->seen_over_ticks > thread->clock.now.ticks &&
			     calls->seen_over_ticks > calls->seen_open_ticks;

	/*
	 * A call that made a tail call, or that a sample has found over, may have ended long before
	 * this hook.  The guess is that it ended when it was last seen.
	 */
	if (open > depth && (top->jump_target || was_seen_over)) {
		move_clock(thread, calls->seen_open_ticks);
		thread->buffer.is_guessing = true;
		for (; open > depth && top->jump_target &&
		       calls->items[open - 1].entry_sp == top->entry_sp;
		     open--)
			gmon_events_leave(thread, GMON_WORD_EXIT);
		for (; open > depth && was_seen_over; open--)
			gmon_events_leave(thread, GMON_WORD_LEFT);
		thread->buffer.is_guessing = false;
	}
	gmon_end_calls(update, depth, GMON_WORD_LEFT);
}

GMON_HOOK_PATH void gmon_drop_overwritten_calls(const struct gmon_update *update,
						uint32_t least_depth)
{
	const struct gmon_open_calls *calls = &update->thread->calls;
	struct gmon_thread_stacks *stacks = &update->thread->stacks;
	uint32_t depth = calls->depth, count = stacks->count;

	if (update->hook->is_queued)
		return;
	for (; depth > least_depth; depth--) {
		const struct gmon_open_call *call = &calls->items[depth - 1];

		if (count && stacks->items[count - 1].first >= depth)
			count--;

		/* Any stack but the thread's own may have been freed. */
		bool is_own = count && stacks->items[count - 1].id.kind == GMON_STACK_THREAD;

		if (is_own ? !gmon_call_is_overwritten(call) : gmon_call_is_intact(call))
			break;
	}
	gmon_drop_calls(update, depth);
	gmon_stacks_trim(stacks, calls);
}
