/* SPDX-License-Identifier: MIT */
#include "trace/stack_switch.h"

#include "trace/events/call_end.h"
#include "trace/events/events.h"
#include "trace/process/process_trace.h"
#include "trace/stacks/thread_stacks.h"

static uint64_t suspended_call_count;

/* Their stack may have been freed, unless it is the thread's own. */
GMON_HOOK_PATH void gmon_drop_overwritten(const struct gmon_step *step, uint32_t least_depth)
{
	struct gmon_lane *lane = step->lane;
	uint32_t depth = lane->depth, count = lane->stack_count;

	if (step->sighting->is_late)
		return;
	for (; depth > least_depth; depth--) {
		const struct gmon_frame *frame = &lane->frames[depth - 1];

		count -= count && lane->stacks[count - 1].first >= depth;

		bool is_own = count && lane->stacks[count - 1].kind == GMON_STACK_THREAD;

		if (is_own ? !gmon_frame_is_overwritten(frame) : gmon_frame_has_lasted(frame))
			break;
	}
	gmon_drop_down_to(step, depth);
	gmon_stacks_trim(lane);
}

/* If the last hook saw a tail call of untraced code, that was most likely the switch. */
GMON_HOOK_PATH static void date_switch(const struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;

	lane->is_guessing = lane->depth && lane->frames[lane->depth - 1].jump_target;
	if (!lane->is_guessing)
		gmon_step_take_time(step);
	/* The samples may have been of any of the stacks. */
	lane->seen_open_ticks = lane->seen_over_ticks = 0;
	lane->floor = UINTPTR_MAX;
}

/* The quick ways leave a frame's part as it was, but they take a later time. */
GMON_HOOK_PATH static void number_calls(struct gmon_lane *lane, const struct gmon_lane_stack *stack)
{
	for (uint32_t i = stack->first; i < lane->depth; i++) {
		struct gmon_frame *frame = &lane->frames[i];

		if (!frame->part || frame->entered.ticks != stack->resumed_ticks)
			frame->part = __atomic_add_fetch(&suspended_call_count, 1, __ATOMIC_RELAXED)
				      << GMON_PART_BITS;
	}
}

GMON_HOOK_PATH static void suspend(const struct gmon_step *step,
				   const struct gmon_lane_stack *stack)
{
	struct gmon_lane *lane = step->lane;

	number_calls(lane, stack);
	if (!gmon_parking_keep(stack, lane))
		gmon_trace_lose_stack();
	lane->has_switched = true;
	for (uint32_t depth = lane->depth; depth > stack->first; depth--)
		gmon_events_suspend(lane);
}

/* Most handlers that do not return have jumped out, but some are the start of a coroutine. */
GMON_HOOK_PATH static void give_up(const struct gmon_step *step,
				   const struct gmon_lane_stack *stack)
{
	if (stack->kind == GMON_STACK_SIGNAL) {
		number_calls(step->lane, stack);
		gmon_parking_keep(stack, step->lane);
	}
	gmon_drop_down_to(step, stack->first);
}

/* Returns whether it has dated the switch. */
GMON_HOOK_PATH static bool leave_stacks(const struct gmon_step *step, uint32_t kept_stacks)
{
	struct gmon_lane *lane = step->lane;
	bool is_dated = false;

	for (; lane->stack_count > kept_stacks; lane->stack_count--) {
		const struct gmon_lane_stack *stack = &lane->stacks[lane->stack_count - 1];

		if (stack->kind == GMON_STACK_THREAD ||
		    (stack->kind == GMON_STACK_SIGNAL && !lane->has_switched)) {
			give_up(step, stack);
			continue;
		}
		if (!is_dated)
			date_switch(step);
		is_dated = true;
		suspend(step, stack);
	}
	return is_dated;
}

GMON_HOOK_PATH void gmon_switch_away(const struct gmon_step *step, uint32_t kept_stacks)
{
	leave_stacks(step, kept_stacks);
	step->lane->is_guessing = false;
}

GMON_HOOK_PATH static void resume(struct gmon_lane *lane, const struct gmon_parked *parked)
{
	gmon_stacks_occupy(lane, parked->frames->slot);
	lane->stacks[lane->stack_count - 1].resumed_ticks = lane->now.ticks;
	lane->has_switched = true;
	for (uint32_t i = 0; i < parked->count; i++) {
		struct gmon_frame *frame = &lane->frames[lane->depth];
		uint64_t part = parked->frames[i].part;

		gmon_copy_words(frame, &parked->frames[i], sizeof(*frame));
		gmon_copy_words(&frame->entered, &lane->now, sizeof(lane->now));
		frame->part = (part & ~(uint64_t)GMON_PART_MASK) | ((part + 1) & GMON_PART_MASK);
		gmon_events_resume(lane);
	}
}

GMON_HOOK_PATH bool gmon_switch_back(const struct gmon_step *step, uint32_t kept_stacks,
				     const struct gmon_parked *parked)
{
	struct gmon_lane *lane = step->lane;

	if (!leave_stacks(step, kept_stacks))
		date_switch(step);

	bool has_room = lane->stack_count < GMON_MOST_STACKS && gmon_events_catch_up(lane) &&
			gmon_lane_make_room(lane, lane->depth + parked->count);

	if (has_room)
		resume(lane, parked);
	else
		gmon_trace_lose_stack();
	lane->is_guessing = false;
	return has_room;
}
