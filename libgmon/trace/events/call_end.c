/* SPDX-License-Identifier: MIT */
#include "trace/events/call_end.h"

#include "trace/thread/handler_queue.h"
#include "trace/thread/thread_clock.h"

GMON_HOOK_PATH static void move_clock(struct gmon_lane *lane, uint64_t ticks)
{
	/* The events of a handler that has interrupted this hook will follow this one's. */
	if (lane->queued && gmon_queue_first_ticks(lane) < ticks)
		ticks = gmon_queue_first_ticks(lane);
	if (ticks <= lane->now.ticks)
		return;

	uint64_t gap_ticks = ticks - lane->now.ticks;

	lane->now.ticks = ticks;
	if (gap_ticks > lane->measured_gap_ticks && !lane->queued)
		gmon_gap_measure_wait(lane, gap_ticks);
}

GMON_HOOK_PATH void gmon_step_take_time(const struct gmon_step *step)
{
	move_clock(step->lane, step->ticks);
}

GMON_HOOK_PATH void gmon_leave_down_to(const struct gmon_step *step, uint32_t depth,
				       enum gmon_word_kind kind)
{
	for (uint32_t open = step->lane->depth; open > depth; open--) {
		gmon_step_take_time(step);
		gmon_events_leave(step->lane, kind);
	}
}

/* As a guess, one that made a tail call, or that a sample has found over, ends when last seen. */
GMON_HOOK_PATH void gmon_drop_down_to(const struct gmon_step *step, uint32_t depth)
{
	struct gmon_lane *lane = step->lane;
	uint32_t open = lane->depth;
	const struct gmon_frame *top = lane->frames + open - 1;
	bool was_seen_over = lane->seen_over_ticks > lane->now.ticks &&
			     lane->seen_over_ticks > lane->seen_open_ticks;

	if (open > depth && (top->jump_target || was_seen_over)) {
		move_clock(lane, lane->seen_open_ticks);
		lane->is_guessing = true;
		for (; open > depth && top->jump_target && lane->frames[open - 1].slot == top->slot;
		     open--)
			gmon_events_leave(lane, GMON_WORD_EXIT);
		for (; open > depth && was_seen_over; open--)
			gmon_events_leave(lane, GMON_WORD_LEFT);
		lane->is_guessing = false;
	}
	gmon_leave_down_to(step, depth, GMON_WORD_LEFT);
}
