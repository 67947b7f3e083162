/* SPDX-License-Identifier: MIT */
#include "trace/hooks.h"

#include "gates.h"
#include "trace/dispatch.h"

/* Member by member, since for an initializer some CPUs call memset. */
GMON_INLINE void start_sighting(struct gmon_sighting *sighting, uintptr_t slot,
				uintptr_t return_address)
{
	sighting->is_late = false;
	sighting->site = NULL;
	sighting->slot = slot;
	sighting->return_address = return_address;
	sighting->function = sighting->jump_target = 0;
	sighting->text = NULL;
	sighting->ticks = sighting->own_ticks = 0;
}

GMON_HOOK_PATH void gmon_enter_slowly(struct gmon_lane *lane, const struct gmon_site *site,
				      uintptr_t slot, uintptr_t caller)
{
	struct gmon_sighting entry;

	start_sighting(&entry, slot, caller);
	entry.kind = GMON_SAW_ENTRY;
	entry.site = site;
	gmon_queue_submit(lane, &entry);
}

GMON_HOOK_PATH void gmon_leave_slowly(struct gmon_lane *lane, uintptr_t slot, uintptr_t function,
				      uintptr_t jump_target)
{
	struct gmon_sighting exit;

	start_sighting(&exit, slot, 0);
	exit.kind = GMON_SAW_EXIT;
	exit.function = function;
	exit.jump_target = jump_target;
	gmon_queue_submit(lane, &exit);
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
		gmon_enter(lane, site, find_slot(site, stack, frame),
			   site->has_caller_in_slot ? caller : 0);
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
		gmon_leave(lane, (uintptr_t)stack, function);
		return;
	}

	const struct gmon_site *site = gmon_site_of(*stack, GMON_SITE_EXIT, function);

	if (site && !site->is_double)
		gmon_leave(lane, find_slot(site, stack, frame), function);
}

GMON_HOOK_PATH void gmon_trace_add_mark(const char *text, uintptr_t slot)
{
	struct gmon_lane *lane = lane_if_tracing(GMON_SITE_FENTRY);
	struct gmon_sighting mark;

	if (!lane)
		return;
	start_sighting(&mark, slot, gmon_return_at(slot));
	mark.kind = GMON_SAW_MARK;
	mark.text = text;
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
