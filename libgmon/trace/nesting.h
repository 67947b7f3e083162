/* SPDX-License-Identifier: MIT */
/*
 * Keeps a lane's open calls true to the stack.  No return address is ever
 * changed: calls that were left by a jump or an exception are found out at the
 * next hook, by where its return address lies.  All hook path.
 */
#ifndef GMON_NESTING_H
#define GMON_NESTING_H

#include "kernel.h"
#include "trace/events.h"

/* What a hook has seen. */
struct gmon_sighting {
	enum { GMON_SAW_ENTRY = 1, GMON_SAW_EXIT, GMON_SAW_MARK } kind;
	bool is_late; /* it waited in the queue, so the stack has changed */
	const struct gmon_site *site; /* of an entry */
	uintptr_t slot, return_address;
	uintptr_t function; /* of an exit, if its hook is told that */
	uintptr_t jump_target; /* of an exit that is a tail call, as in a frame */
	const char *text; /* of a mark, or the detail of an entry; or NULL */
	uint64_t ticks, own_ticks; /* if it is late; the latter since the one before */
};

void gmon_nesting_apply(struct gmon_lane *lane, const struct gmon_sighting *sighting);

/* For a thread that ends. */
void gmon_nesting_leave_all(struct gmon_lane *lane);

/* Only the hook's own page is sure to be mapped: the frame may have been a coroutine's. */
GMON_INLINE bool gmon_frame_is_overwritten(const struct gmon_frame *frame, uintptr_t slot)
{
	return (frame->slot ^ slot) < GMON_PAGE_SIZE && frame->return_address &&
	       *(const uintptr_t *)frame->slot != frame->return_address;
}

GMON_INLINE bool gmon_frame_is_just_outside(const struct gmon_frame *frame, uintptr_t slot)
{
	return frame->slot - slot - 1 < GMON_NEAR_SIZE;
}

GMON_INLINE bool gmon_lane_has_pause_changed(const struct gmon_lane *lane)
{
	return lane->is_in_pause == !__atomic_load_n(lane->is_paused, __ATOMIC_RELAXED);
}

GMON_INLINE bool gmon_lane_wants(const struct gmon_lane *lane, const struct gmon_site *site)
{
	return site->is_chosen && lane->is_chosen && lane->depth < lane->most_depth &&
	       (lane->depth || !lane->needs_trigger || site->is_trigger) && !lane->is_in_pause;
}

/* There is room for it. */
GMON_INLINE void gmon_nesting_push(struct gmon_lane *lane, uint32_t depth,
				   const struct gmon_site *site, uintptr_t slot,
				   uintptr_t return_address)
{
	struct gmon_frame *frame = &lane->frames[depth];

	frame->slot = slot;
	frame->return_address = return_address;
	frame->site = site;
	frame->entered.ticks = lane->now.ticks;
	frame->entered.own_ticks = lane->now.own_ticks;
	frame->entered.waited_ns = lane->now.waited_ns;
	frame->jump_target = 0;
	__atomic_store_n(&lane->depth, depth + 1, __ATOMIC_RELEASE);
}

#endif
