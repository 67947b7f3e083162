/* SPDX-License-Identifier: MIT */
/* Takes what a hook has seen to the quick way, or else to the general one.  All hook path. */
#ifndef GMON_DISPATCH_H
#define GMON_DISPATCH_H

#include "trace/fast_path.h"
#include "trace/thread_start.h"

/* The stack starts with a return address, and the frame register is that of the code there. */
void gmon_enter_slowly(const struct gmon_site *site, uintptr_t slot, uintptr_t caller,
		       const uintptr_t *stack, uintptr_t frame, struct gmon_lane *lane);
void gmon_leave_slowly(uintptr_t function, uintptr_t slot, uintptr_t caller, const uintptr_t *stack,
		       uintptr_t frame, struct gmon_lane *lane);
void gmon_leave_by_jump(struct gmon_lane *lane, const uintptr_t *slot, uintptr_t frame,
			uintptr_t jump_target);

GMON_INLINE struct gmon_lane *gmon_lane_own(enum gmon_site_kind kind)
{
	struct gmon_lane *lane = gmon_own_lane;

	return lane ? lane : gmon_lane_open(kind);
}

GMON_INLINE const struct gmon_site *gmon_site_of(uintptr_t address, enum gmon_site_kind kind,
						 uintptr_t function)
{
	const struct gmon_site *site = gmon_site_find(address);

	return site ? site : gmon_site_at(address, kind, function);
}

GMON_INLINE void gmon_enter(struct gmon_lane *lane, const struct gmon_site *site, uintptr_t slot,
			    uintptr_t caller, const uintptr_t *stack, uintptr_t frame)
{
	enum gmon_outcome outcome = gmon_enter_quickly(lane, site, slot, caller);

	if (outcome == GMON_NOT_DONE)
		gmon_enter_slowly(site, slot, caller, stack, frame, lane);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

GMON_INLINE void gmon_leave(struct gmon_lane *lane, uintptr_t function, uintptr_t slot,
			    uintptr_t caller, const uintptr_t *stack, uintptr_t frame)
{
	enum gmon_outcome outcome = gmon_leave_quickly(lane, slot, caller, function);

	if (outcome == GMON_NOT_DONE)
		gmon_leave_slowly(function, slot, caller, stack, frame, lane);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

#endif
