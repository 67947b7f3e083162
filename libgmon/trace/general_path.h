/* SPDX-License-Identifier: MIT */
/*
 * Keeps a lane's open calls true to the stack.  No return address is ever
 * changed: calls that were left by a jump or an exception are found out at the
 * next hook, as are switches of stacks.  All hook path.
 */
#ifndef GMON_TRACE_GENERAL_PATH_H
#define GMON_TRACE_GENERAL_PATH_H

#include "common/annotate.h"
#include "trace/events/events.h"
#include "trace/stacks/thread_stacks.h"
#include "trace/thread/hook_event.h"

void gmon_nesting_apply(struct gmon_lane *lane, const struct gmon_sighting *sighting);

/* For a thread that ends. */
void gmon_nesting_leave_all(struct gmon_lane *lane);

GMON_INLINE bool gmon_lane_has_pause_changed(const struct gmon_lane *lane)
{
	return lane->is_in_pause == !__atomic_load_n(lane->is_paused, __ATOMIC_RELAXED);
}

GMON_INLINE bool gmon_lane_wants(const struct gmon_lane *lane, const struct gmon_site *site)
{
	return site->is_chosen && lane->is_chosen && lane->depth < lane->most_depth &&
	       (lane->depth || !lane->needs_trigger || site->is_trigger) && !lane->is_in_pause;
}

/* For a call that is not wanted, and that may be known to be on the innermost call's stack. */
GMON_INLINE void gmon_nesting_leave_out(struct gmon_lane *lane, uintptr_t slot, bool is_inside)
{
	gmon_lane_estimate_own(lane, lane->skipped_ticks);
	if (!lane->has_left_out)
		gmon_trace_has_left_out = lane->has_left_out = true;
	if (is_inside)
		gmon_stacks_lower_floor(lane, slot);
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
	frame->part = 0;
	__atomic_store_n(&lane->depth, depth + 1, __ATOMIC_RELEASE);
}

#endif
