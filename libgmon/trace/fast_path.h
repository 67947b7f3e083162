/* SPDX-License-Identifier: MIT */
/*
 * Does what nesting.c and events.c would for a plain call or return, but inline
 * and in one piece.  All hook path.
 */
#ifndef GMON_TRACE_FAST_PATH_H
#define GMON_TRACE_FAST_PATH_H

#include "trace/hooks.h"
#include "trace/process/process_trace.h"
#include "trace/thread/handler_queue.h"

#define GMON_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Moves the lane's time on and writes the event's first word, unless there is more to say. */
GMON_INLINE uint32_t *gmon_put_quickly(struct gmon_lane *lane, enum gmon_word_kind kind)
{
	uint64_t ticks = gmon_ticks_clock ? gmon_cycles() : 0, step = ticks - lane->written.ticks;
	uint64_t own = lane->now.own_ticks - lane->written.own_ticks;
	uint32_t *at = gmon_lane_words(lane) + lane->fill.used;

	if (GMON_RARELY(step > lane->measured_gap_ticks || lane->queued ||
			lane->fill.used >= lane->quick_limit))
		return NULL;
	if (GMON_RARELY(own)) {
		if (own > GMON_LARGEST_VALUE)
			return NULL;
		lane->written.own_ticks += own;
		*at++ = gmon_word(GMON_WORD_OWN, own);
	}
	lane->now.ticks = lane->written.ticks = ticks;
	*at = gmon_word(kind, step);
	return at + 1;
}

/* For a trace that is not plain, whose events are written by events.c. */
GMON_INLINE bool gmon_try_clock(struct gmon_lane *lane)
{
	uint64_t ticks = gmon_ticks();

	if (gmon_trace_is_plain || ticks - lane->now.ticks > lane->measured_gap_ticks ||
	    lane->queued)
		return false;
	lane->now.ticks = ticks;
	return true;
}

/* Whether the innermost call has jumped straight here.  Long chains need the general way. */
GMON_INLINE bool gmon_is_jumped_to(const struct gmon_frame *frame, const struct gmon_site *site,
				   uintptr_t slot, uintptr_t return_address)
{
	return frame[-1].slot == slot && frame[-1].return_address == return_address &&
	       site->address - frame[-1].jump_target < GMON_PROLOGUE_SIZE &&
	       frame[-GMON_SENTINELS].slot != slot;
}

GMON_INLINE bool gmon_try_entry(struct gmon_lane *lane, const struct gmon_site *site,
				uintptr_t slot, uintptr_t return_address)
{
	uint32_t depth = lane->depth;
	struct gmon_frame *frame = lane->frames + depth;

	if (GMON_RARELY(lane->calls_before_choice || gmon_lane_has_pause_changed(lane)))
		return false;
	if (GMON_RARELY(!gmon_lane_wants(lane, site))) {
		if (!gmon_is_in_place(lane, slot, return_address))
			return false;
		gmon_nesting_leave_out(lane, slot, depth);
		return true;
	}
	if (GMON_RARELY(depth >= lane->capacity || lane->fill.depth > depth))
		return false;
	if (GMON_RARELY(!depth)) {
		if (!gmon_is_known_outermost(lane, slot, return_address))
			return false;
		gmon_stacks_occupy(lane, slot);
	} else if (GMON_RARELY(!gmon_is_known_inside(frame - 1, slot, return_address))) {
		if (!lane->quick_limit || lane->fill.depth != depth ||
		    !gmon_is_jumped_to(frame, site, slot, return_address))
			return false;
	}
	if (GMON_RARELY(!lane->quick_limit || lane->fill.depth != depth)) {
		if (!gmon_try_clock(lane))
			return false;
		gmon_nesting_push(lane, depth, site, slot, return_address);
		gmon_events_enter(lane);
		return true;
	}
	frame->slot = slot;
	frame->return_address = return_address;
	frame->site = site;
	frame->jump_target = 0;

	uint32_t *at = gmon_put_quickly(lane, GMON_WORD_ENTRY);

	if (GMON_RARELY(!at))
		return false;
	if (GMON_RARELY(frame[-1].slot == frame->slot))
		frame[-1].jump_target = 0;
	*at = frame->site->number;
	frame->entered.ticks = lane->now.ticks;
	lane->depth = ++depth;
	gmon_lane_commit(lane, (uint32_t)(at + 1 - gmon_lane_words(lane)), depth);
	return true;
}

GMON_INLINE bool gmon_try_exit(struct gmon_lane *lane, uintptr_t slot, uintptr_t return_address,
			       uintptr_t function)
{
	uint32_t depth = lane->depth;
	const struct gmon_frame *top = lane->frames + depth - 1;

	if (GMON_RARELY(top->slot != slot))
		return lane->has_left_out && gmon_is_in_place(lane, slot, return_address);
	if (GMON_RARELY(top[-1].slot == slot || top->jump_target ||
			(function && top->site->function != function)))
		return false;
	if (GMON_RARELY(!lane->quick_limit || lane->fill.depth != depth)) {
		if (!gmon_try_clock(lane))
			return false;
		gmon_events_leave(lane, GMON_WORD_EXIT);
		return true;
	}

	const uint32_t *at = gmon_put_quickly(lane, GMON_WORD_EXIT);

	if (GMON_RARELY(!at))
		return false;
	/* The call goes before its event comes, or a jump in between would bring it back. */
	lane->depth = --depth;
	lane->exit_count++;
	gmon_lane_commit(lane, (uint32_t)(at - gmon_lane_words(lane)), depth);
	return true;
}

/* For an exit that is a tail call. */
GMON_INLINE bool gmon_try_jump(struct gmon_lane *lane, uintptr_t slot, uintptr_t jump_target)
{
	struct gmon_frame *top = lane->frames + lane->depth - 1;
	uint64_t ticks = gmon_ticks();

	if (top->slot != slot || top->jump_target || lane->queued ||
	    ticks - lane->now.ticks > lane->measured_gap_ticks)
		return false;
	lane->now.ticks = ticks;
	top->jump_target = jump_target;
	lane->block->jump_word_count = lane->block->word_count;
	return true;
}

GMON_INLINE enum gmon_outcome gmon_end_quickly(struct gmon_lane *lane, bool is_done)
{
	bool has_queue = gmon_lane_release(lane);

	return !is_done ? GMON_NOT_DONE : has_queue ? GMON_DONE_BUT_QUEUED : GMON_DONE;
}

GMON_INLINE enum gmon_outcome gmon_enter_quickly(struct gmon_lane *lane,
						 const struct gmon_site *site, uintptr_t slot,
						 uintptr_t return_address)
{
	return gmon_lane_take(lane, slot) ?
		       gmon_end_quickly(lane, gmon_try_entry(lane, site, slot, return_address)) :
		       GMON_NOT_DONE;
}

GMON_INLINE enum gmon_outcome gmon_leave_quickly(struct gmon_lane *lane, uintptr_t slot,
						 uintptr_t return_address, uintptr_t function)
{
	return gmon_lane_take(lane, slot) ?
		       gmon_end_quickly(lane, gmon_try_exit(lane, slot, return_address, function)) :
		       GMON_NOT_DONE;
}

#endif
