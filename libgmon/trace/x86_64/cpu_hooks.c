/* SPDX-License-Identifier: MIT */
/* The C side of the trace hooks that only x86-64 has: those of -mfentry, and of patched code. */
#include "trace/dispatch.h"
#include "trace/events/calibration.h"

/* For what quick.S has left to do.  The stack starts with the hook's return address. */
void gmon_trace_fentry(const uintptr_t *stack, enum gmon_outcome outcome,
		       const struct gmon_lane *held, uintptr_t frame);
void gmon_trace_return(const uintptr_t *stack, enum gmon_outcome outcome,
		       const struct gmon_lane *held, uintptr_t frame);

/* For detour.S. */
void gmon_trace_detour_entry(const uintptr_t *slot, uintptr_t address, uintptr_t frame);
void gmon_trace_detour_exit(const uintptr_t *slot, uintptr_t jump_target, uintptr_t frame);
void gmon_trace_detour_return(const uintptr_t *slot, uintptr_t address, uintptr_t frame);

GMON_HIDDEN gmon_probe gmon_probe_fentry, gmon_probe_paired, gmon_probe_detour;

GMON_HOOK_PATH void gmon_trace_fentry(const uintptr_t *stack, enum gmon_outcome outcome,
				      const struct gmon_lane *held, uintptr_t frame)
{
	gmon_queue_check(held);

	struct gmon_lane *lane = gmon_lane_own(GMON_SITE_FENTRY);
	const struct gmon_site *site = lane ? gmon_site_of(*stack, GMON_SITE_FENTRY, 0) : NULL;

	if (!site)
		return;

	const uintptr_t *slot = stack + 1 + site->slot_offset / (int32_t)sizeof(*stack);

	if (outcome == GMON_NOT_DONE)
		gmon_enter(lane, site, (uintptr_t)slot, *slot, slot, frame);
	else
		gmon_queue_drain(lane, (uintptr_t)slot, false);
}

GMON_HOOK_PATH void gmon_trace_return(const uintptr_t *stack, enum gmon_outcome outcome,
				      const struct gmon_lane *held, uintptr_t frame)
{
	gmon_queue_check(held);

	struct gmon_lane *lane = gmon_lane_own(GMON_SITE_FENTRY);
	uintptr_t slot = (uintptr_t)(stack + 1), jump_target = gmon_jump_target(*stack);

	if (!lane)
		return;
	if (outcome != GMON_NOT_DONE)
		gmon_queue_drain(lane, slot, false);
	else if (jump_target)
		gmon_leave_by_jump(lane, stack + 1, frame, jump_target);
	else
		gmon_leave(lane, 0, slot, stack[1], stack + 1, frame);
}

GMON_HOOK_PATH void gmon_trace_detour_entry(const uintptr_t *slot, uintptr_t address,
					    uintptr_t frame)
{
	struct gmon_lane *lane = gmon_lane_own(GMON_SITE_DETOUR);
	const struct gmon_site *site = lane ? gmon_site_of(address, GMON_SITE_DETOUR, address - 1) :
					      NULL;

	if (site)
		gmon_enter(lane, site, (uintptr_t)slot, *slot, slot, frame);
}

GMON_HOOK_PATH void gmon_trace_detour_exit(const uintptr_t *slot, uintptr_t jump_target,
					   uintptr_t frame)
{
	struct gmon_lane *lane = gmon_lane_own(GMON_SITE_DETOUR);

	if (lane && jump_target)
		gmon_leave_by_jump(lane, slot, frame, jump_target);
	else if (lane)
		gmon_leave(lane, 0, (uintptr_t)slot, *slot, slot, frame);
}

/*
 * Execution is back at the address, yet a call at the slot or below is open.  That has made a tail
 * call of untraced code, or has been left by a jump or an exception.
 */
GMON_HOOK_PATH void gmon_trace_detour_return(const uintptr_t *slot, uintptr_t address,
					     uintptr_t frame)
{
	struct gmon_lane *lane = gmon_own_lane;
	struct gmon_sighting mark;

	if (!lane || !lane->depth)
		return;

	const struct gmon_frame *top = lane->frames + lane->depth - 1;

	if (top->slot == (uintptr_t)slot && top->return_address == address) {
		gmon_leave_slowly(0, (uintptr_t)slot, address, slot, frame, lane);
		return;
	}
	gmon_sighting_start(&mark, (uintptr_t)slot, address);
	mark.kind = GMON_SAW_MARK;
	mark.position.pc = address;
	mark.position.sp = (uintptr_t)(slot + 1);
	mark.position.frame = frame;
	mark.position.other_frame = 0;
	gmon_queue_submit(lane, &mark);
}

gmon_probe *gmon_probe_for(enum gmon_site_kind hook)
{
	return hook == GMON_SITE_FENTRY ? gmon_probe_fentry :
	       hook == GMON_SITE_DETOUR ? gmon_probe_detour :
					  gmon_probe_paired;
}
