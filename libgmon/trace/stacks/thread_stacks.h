/* SPDX-License-Identifier: MIT */
/*
 * The stacks that a lane's open calls are on, and what a hook can tell of its own without a walk.
 *
 * The thread's own stack comes first, then the coroutine that runs, then any signal handlers.
 * The *vacant* stack is the last on which a hook had no call open around it.  The *floor* is the
 * lowest slot that is known to be on the stack of the innermost call; it is kept only while that is
 * the thread's own and there is no other, which might lie in between.  All hook path.
 */
#ifndef GMON_TRACE_STACKS_THREAD_STACKS_H
#define GMON_TRACE_STACKS_THREAD_STACKS_H

#include "common/annotate.h"
#include "os/memory.h"
#include "os/signals.h"
#include "trace/stacks/suspended_stacks.h"
#include "trace/stacks/walk_cache.h"

/* The slot must be readable. */
GMON_INLINE bool gmon_frame_is_overwritten(const struct gmon_frame *frame)
{
	return frame->site->has_caller_in_slot &&
	       *(const uintptr_t *)frame->slot != frame->return_address;
}

/* For a stack that the thread may have left, and that another may be freeing. */
GMON_INLINE bool gmon_frame_has_lasted(const struct gmon_frame *frame)
{
	return frame->site->has_caller_in_slot ?
		       gmon_word_still_holds(frame->slot, frame->return_address) :
		       gmon_is_readable(frame->slot & -sizeof(gmon_sigset));
}

GMON_INLINE struct gmon_call_key gmon_key_inside(const struct gmon_frame *frame, uintptr_t slot,
						 uintptr_t return_address)
{
	return gmon_call_key(slot, return_address, frame->slot, (uintptr_t)frame->site);
}

GMON_INLINE struct gmon_call_key gmon_key_outermost(const struct gmon_lane_stack *stack,
						    uintptr_t slot, uintptr_t return_address)
{
	return gmon_call_key(slot, return_address, stack->base, stack->base);
}

/* The key shows that both are on one stack, so the frame's slot can be read. */
GMON_INLINE bool gmon_is_known_inside(const struct gmon_frame *frame, uintptr_t slot,
				      uintptr_t return_address)
{
	return gmon_call_is_known(gmon_key_inside(frame, slot, return_address)) &&
	       !gmon_frame_is_overwritten(frame);
}

/* For a lane without open calls.  Another thread may have left some on a coroutine's stack. */
GMON_INLINE bool gmon_is_known_outermost(const struct gmon_lane *lane, uintptr_t slot,
					 uintptr_t return_address)
{
	const struct gmon_lane_stack *stack = &lane->vacant;

	return (stack->kind == GMON_STACK_THREAD ||
		(stack->kind == GMON_STACK_UNKNOWN && !gmon_has_parked)) &&
	       !stack->first && gmon_call_is_known(gmon_key_outermost(stack, slot, return_address));
}

/* For a lane with open calls. */
GMON_INLINE bool gmon_is_above_floor(const struct gmon_lane *lane, uintptr_t slot)
{
	const struct gmon_frame *top = &lane->frames[lane->depth - 1];

	return slot >= lane->floor && slot < top->slot && !gmon_frame_is_overwritten(top);
}

/* For a call that is left out: whether it is certain to end or to resume no other. */
GMON_INLINE bool gmon_is_in_place(const struct gmon_lane *lane, uintptr_t slot,
				  uintptr_t return_address)
{
	if (!lane->depth)
		return !gmon_has_parked || gmon_is_known_outermost(lane, slot, return_address);
	return gmon_is_above_floor(lane, slot) ||
	       gmon_is_known_inside(&lane->frames[lane->depth - 1], slot, return_address);
}

/* The slot is on the stack of the innermost call. */
GMON_INLINE void gmon_stacks_lower_floor(struct gmon_lane *lane, uintptr_t slot)
{
	if (slot < lane->floor && lane->stack_count == 1 && !lane->has_switched &&
	    lane->stacks->kind == GMON_STACK_THREAD)
		lane->floor = slot;
}

/* Forgets the stacks whose calls have all returned, which the quick ways do not. */
GMON_INLINE void gmon_stacks_trim(struct gmon_lane *lane)
{
	for (; lane->stack_count; lane->stack_count--) {
		const struct gmon_lane_stack *stack = &lane->stacks[lane->stack_count - 1];

		if (stack->first < lane->depth &&
		    (!stack->first || lane->frames[stack->first].slot == stack->first_slot))
			break;
	}
}

/* Before the first call on the vacant stack is added.  Without room, it joins the one outside. */
GMON_INLINE void gmon_stacks_occupy(struct gmon_lane *lane, uintptr_t slot)
{
	gmon_stacks_trim(lane);
	if (lane->stack_count == GMON_MOST_STACKS)
		return;

	struct gmon_lane_stack *stack = &lane->stacks[lane->stack_count];

	if (lane->stack_count || stack->base != lane->vacant.base)
		lane->floor = UINTPTR_MAX;
	stack->base = lane->vacant.base;
	stack->origin = lane->vacant.origin;
	stack->kind = lane->vacant.kind;
	stack->first = lane->depth;
	stack->first_slot = slot;
	stack->resumed_ticks = 0;
	lane->stack_count++;
}

#endif
