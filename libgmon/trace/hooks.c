/* SPDX-License-Identifier: MIT */
#include "trace/hooks.h"

#include "os/process.h"
#include "os/signals.h"
#include "record/module_hooks.h"
#include "trace/dispatch.h"

GMON_INLINE void submit(struct gmon_lane *lane, struct gmon_sighting *sighting,
			const uintptr_t *stack, uintptr_t frame)
{
	sighting->position.pc = *stack;
	sighting->position.sp = (uintptr_t)(stack + 1);
	sighting->position.frame = frame;
	sighting->position.other_frame = gmon_other_frame_of_hook(stack);
	gmon_queue_submit(lane, sighting);
}

GMON_HOOK_PATH void gmon_enter_slowly(const struct gmon_site *site, uintptr_t slot,
				      uintptr_t caller, const uintptr_t *stack, uintptr_t frame,
				      struct gmon_lane *lane)
{
	struct gmon_sighting entry;

	gmon_sighting_start(&entry, slot, caller);
	entry.kind = GMON_SAW_ENTRY;
	entry.site = site;
	submit(lane, &entry, stack, frame);
}

GMON_HOOK_PATH void gmon_leave_slowly(uintptr_t function, uintptr_t slot, uintptr_t caller,
				      const uintptr_t *stack, uintptr_t frame,
				      struct gmon_lane *lane)
{
	struct gmon_sighting exit;

	gmon_sighting_start(&exit, slot, caller);
	exit.kind = GMON_SAW_EXIT;
	exit.function = function;
	submit(lane, &exit, stack, frame);
}

GMON_HOOK_PATH void gmon_leave_by_jump(struct gmon_lane *lane, const uintptr_t *slot,
				       uintptr_t frame, uintptr_t jump_target)
{
	enum gmon_outcome outcome =
		gmon_lane_take(lane, (uintptr_t)slot) ?
			gmon_end_quickly(lane, gmon_try_jump(lane, (uintptr_t)slot, jump_target)) :
			GMON_NOT_DONE;
	struct gmon_sighting exit;

	if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, (uintptr_t)slot, false);
	if (outcome != GMON_NOT_DONE)
		return;
	gmon_sighting_start(&exit, (uintptr_t)slot, *slot);
	exit.kind = GMON_SAW_EXIT;
	exit.jump_target = jump_target;
	submit(lane, &exit, slot, frame);
}

/* Without unwind rules, the hook's own slot is the same at both ends of most functions. */
GMON_INLINE uintptr_t find_slot(const struct gmon_site *site, const uintptr_t *stack,
				uintptr_t frame)
{
	if (site->slot_base == GMON_NOT_KNOWN)
		return (uintptr_t)stack;

	uintptr_t base = (site->slot_base == GMON_FROM_STACK ? (uintptr_t)(stack + 1) : frame) +
			 (uintptr_t)site->slot_offset;

	return (site->slot_base == GMON_SAVED_IN_FRAME ? *(const uintptr_t *)base : base) -
	       sizeof(uintptr_t);
}

/* Asked before all else, since thread-local storage may not exist yet. */
GMON_INLINE struct gmon_lane *lane_if_tracing(enum gmon_site_kind kind)
{
	return gmon_is_tracing ? gmon_lane_own(kind) : NULL;
}

GMON_HOOK_PATH void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				     uintptr_t frame)
{
	struct gmon_lane *lane = lane_if_tracing(GMON_SITE_ENTER);
	const struct gmon_site *site =
		lane ? gmon_site_of(*stack, GMON_SITE_ENTER, gmon_code_address(function)) : NULL;

	if (site && !site->is_double)
		gmon_enter(lane, site, find_slot(site, stack, frame), caller, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				    uintptr_t frame)
{
	struct gmon_lane *lane = lane_if_tracing(GMON_SITE_ENTER);

	if (!lane)
		return;
	function = gmon_code_address(function);
	/* The function may jump to the hook, in place of returning. */
	if (*stack == caller) {
		gmon_leave(lane, function, (uintptr_t)stack, caller, stack, frame);
		return;
	}

	const struct gmon_site *site = gmon_site_of(*stack, GMON_SITE_EXIT, function);

	if (site && !site->is_double)
		gmon_leave(lane, function, find_slot(site, stack, frame), caller, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_add_mark(const char *text, uintptr_t slot)
{
	struct gmon_lane *lane = lane_if_tracing(GMON_SITE_FENTRY);
	struct gmon_sighting mark;

	if (!lane)
		return;
	gmon_sighting_start(&mark, slot, gmon_return_at(slot));
	mark.kind = GMON_SAW_MARK;
	mark.text = text;
	GMON_SIGHT_FROM_HERE(&mark);
	gmon_queue_submit(lane, &mark);
}

/* The program may be exiting from a handler that has interrupted a hook. */
GMON_HOOK_PATH void gmon_trace_settle(void)
{
	if (!gmon_own_lane || !gmon_process_is_owner())
		return;
	gmon_queue_drain(NULL, gmon_return_slot(), true);
	gmon_trace_add_mark(NULL, gmon_return_slot());
}

GMON_HOOK_PATH void gmon_trace_end_thread(void)
{
	if (!gmon_own_lane)
		return;

	gmon_sigset mask = gmon_signals_block();

	gmon_queue_drain(NULL, gmon_return_slot(), true);
	gmon_nesting_leave_all(gmon_own_lane);
	gmon_signals_restore(mask);
}
