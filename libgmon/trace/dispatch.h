/* SPDX-License-Identifier: MIT */
/* Takes what a hook has seen to the quick way, or else to the general one.  All hook path. */
#ifndef GMON_DISPATCH_H
#define GMON_DISPATCH_H

#include "trace/admission.h"
#include "trace/quick.h"

void gmon_enter_slowly(struct gmon_lane *lane, const struct gmon_site *site, uintptr_t slot,
		       uintptr_t caller);
void gmon_leave_slowly(struct gmon_lane *lane, uintptr_t slot, uintptr_t function,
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
			    uintptr_t caller)
{
	enum gmon_outcome outcome = gmon_enter_quickly(lane, site, slot, caller);

	if (outcome == GMON_NOT_DONE)
		gmon_enter_slowly(lane, site, slot, caller);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

GMON_INLINE void gmon_leave(struct gmon_lane *lane, uintptr_t slot, uintptr_t function)
{
	enum gmon_outcome outcome = gmon_leave_quickly(lane, slot, function);

	if (outcome == GMON_NOT_DONE)
		gmon_leave_slowly(lane, slot, function, 0);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

#endif
