/* SPDX-License-Identifier: MIT */
#include "trace/hooks.h"

#include "count.h"
#include "trace/quick.h"

GMON_INLINE struct gmon_lane *open_lane(enum gmon_site_kind kind)
{
	struct gmon_lane *lane = gmon_own_lane;

	return lane ? lane : gmon_lane_open(kind);
}

GMON_INLINE const struct gmon_site *find_site(uintptr_t address, enum gmon_site_kind kind,
					      uintptr_t function)
{
	const struct gmon_site *site = gmon_site_find(address);

	return site ? site : gmon_site_at(address, kind, function);
}

GMON_HOOK_PATH static void enter_slowly(struct gmon_lane *lane, const struct gmon_site *site,
					uintptr_t slot, uintptr_t caller)
{
	gmon_queue_submit(lane, &(struct gmon_sighting){ .kind = GMON_SAW_ENTRY,
							 .site = site,
							 .slot = slot,
							 .return_address = caller });
}

GMON_HOOK_PATH static void leave_slowly(struct gmon_lane *lane, uintptr_t slot, uintptr_t function,
					uintptr_t jump_target)
{
	gmon_queue_submit(lane, &(struct gmon_sighting){ .kind = GMON_SAW_EXIT,
							 .slot = slot,
							 .function = function,
							 .jump_target = jump_target });
}

GMON_INLINE void enter(struct gmon_lane *lane, const struct gmon_site *site, uintptr_t slot,
		       uintptr_t caller)
{
	enum gmon_outcome outcome = gmon_enter_quickly(lane, site, slot, caller);

	if (outcome == GMON_NOT_DONE)
		enter_slowly(lane, site, slot, caller);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

GMON_INLINE void leave(struct gmon_lane *lane, uintptr_t slot, uintptr_t function)
{
	enum gmon_outcome outcome = gmon_leave_quickly(lane, slot, function);

	if (outcome == GMON_NOT_DONE)
		leave_slowly(lane, slot, function, 0);
	else if (outcome == GMON_DONE_BUT_QUEUED)
		gmon_queue_drain(lane, slot, false);
}

GMON_HOOK_PATH void gmon_trace_fentry(const uintptr_t *stack, enum gmon_outcome outcome,
				      const struct gmon_lane *held)
{
	gmon_queue_check(held);

	struct gmon_lane *lane = open_lane(GMON_SITE_FENTRY);
	const struct gmon_site *site = lane ? find_site(*stack, GMON_SITE_FENTRY, 0) : NULL;

	if (!site)
		return;

	uintptr_t slot = (uintptr_t)(stack + 1) + (uintptr_t)site->slot_offset;

	if (outcome == GMON_NOT_DONE)
		enter(lane, site, slot, *(const uintptr_t *)slot);
	else
		gmon_queue_drain(lane, slot, false);
}

GMON_HOOK_PATH void gmon_trace_return(const uintptr_t *stack, enum gmon_outcome outcome,
				      const struct gmon_lane *held)
{
	gmon_queue_check(held);

	struct gmon_lane *lane = open_lane(GMON_SITE_FENTRY);
	uintptr_t slot = (uintptr_t)(stack + 1), jump_target = gmon_jump_target(*stack);

	if (!lane)
		return;
	if (outcome != GMON_NOT_DONE)
		gmon_queue_drain(lane, slot, false);
	else if (jump_target)
		leave_slowly(lane, slot, 0, jump_target);
	else
		leave(lane, slot, 0);
}

GMON_HOOK_PATH void gmon_trace_detour_entry(const uintptr_t *slot, uintptr_t address)
{
	struct gmon_lane *lane = open_lane(GMON_SITE_DETOUR);
	const struct gmon_site *site = lane ? find_site(address, GMON_SITE_DETOUR, address - 1) :
					      NULL;

	if (site)
		enter(lane, site, (uintptr_t)slot, *slot);
}

GMON_HOOK_PATH void gmon_trace_detour_exit(const uintptr_t *slot, uintptr_t jump_target)
{
	struct gmon_lane *lane = open_lane(GMON_SITE_DETOUR);

	if (lane && jump_target)
		leave_slowly(lane, (uintptr_t)slot, 0, jump_target);
	else if (lane)
		leave(lane, (uintptr_t)slot, 0);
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

GMON_HOOK_PATH void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				     uintptr_t frame)
{
	struct gmon_lane *lane = open_lane(GMON_SITE_ENTER);
	const struct gmon_site *site = lane ? find_site(*stack, GMON_SITE_ENTER, function) : NULL;

	if (site && !site->is_double)
		enter(lane, site, find_slot(site, stack, frame),
		      site->slot_base == GMON_NOT_KNOWN ? 0 : caller);
}

GMON_HOOK_PATH void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				    uintptr_t frame)
{
	struct gmon_lane *lane = open_lane(GMON_SITE_ENTER);

	if (!lane)
		return;
	/* The function may jump to the hook, in place of returning. */
	if (*stack == caller) {
		leave(lane, (uintptr_t)stack, function);
		return;
	}

	const struct gmon_site *site = find_site(*stack, GMON_SITE_EXIT, function);

	if (site && !site->is_double)
		leave(lane, find_slot(site, stack, frame), function);
}

GMON_HOOK_PATH void gmon_trace_add_mark(const char *text, uintptr_t slot)
{
	struct gmon_lane *lane = gmon_count_is_tracing() ? open_lane(GMON_SITE_FENTRY) : NULL;

	if (lane)
		gmon_queue_submit(
			lane, &(struct gmon_sighting){ .kind = GMON_SAW_MARK,
						       .slot = slot,
						       .return_address = *(const uintptr_t *)slot,
						       .text = text });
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
