/* SPDX-License-Identifier: MIT */
#include "trace/hooks.h"

#include "arch/hook_calls.h"
#include "os/process.h"
#include "os/signals.h"
#include "record/module_hooks.h"
#include "trace/fast_path.h"
#include "trace/general_path.h"
#include "trace/stacks/entry_sp.h"

/* Without unwind rules the hook's stack pointer must do, as few functions move theirs. */
GMON_INLINE uintptr_t find_entry_sp(const struct gmon_site *site, const uintptr_t *stack,
				    uintptr_t frame)
{
	if (site->sp_rule == GMON_SP_NOT_KNOWN)
		return (uintptr_t)stack;

	uintptr_t address = (site->sp_rule == GMON_SP_FROM_STACK ? (uintptr_t)(stack + 1) : frame) +
			    (uintptr_t)site->sp_offset;

	return (site->sp_rule == GMON_SP_SAVED_IN_FRAME ? *(const uintptr_t *)address : address) -
	       sizeof(uintptr_t);
}

/* The flag is read before all else, since thread-local storage may not exist yet. */
GMON_INLINE struct gmon_thread_trace *trace_if_on(enum gmon_site_kind hook)
{
	return gmon_is_tracing ? gmon_trace_for_hook(hook) : NULL;
}

GMON_HOOK_PATH void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				     uintptr_t frame)
{
	struct gmon_thread_trace *thread = trace_if_on(GMON_SITE_ENTER);
	const struct gmon_site *site =
		thread ? gmon_site_at(*stack, GMON_SITE_ENTER, gmon_code_address(function)) : NULL;

	if (site && !site->is_redundant)
		gmon_enter(thread, site, find_entry_sp(site, stack, frame), caller, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
				    uintptr_t frame)
{
	struct gmon_thread_trace *thread = trace_if_on(GMON_SITE_ENTER);
	uintptr_t entry_sp = (uintptr_t)stack;

	if (!thread)
		return;
	function = gmon_code_address(function);
	/* A function that jumps to the hook, in place of returning, has left its frame already. */
	if (*stack != caller) {
		const struct gmon_site *site = gmon_site_at(*stack, GMON_SITE_EXIT, function);

		if (!site || site->is_redundant)
			return;
		entry_sp = find_entry_sp(site, stack, frame);
	}
	gmon_leave(thread, function, entry_sp, caller, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_add_mark(const char *text, uintptr_t entry_sp)
{
	struct gmon_thread_trace *thread = trace_if_on(GMON_SITE_FENTRY);
	struct gmon_hook_event mark;

	if (!thread)
		return;
	gmon_hook_event_init(&mark, GMON_HOOK_MARK, entry_sp, gmon_return_address_at(entry_sp));
	gmon_position_here(&mark.position);
	mark.text = text;
	gmon_dispatch(thread, &mark);
}

GMON_HOOK_PATH void gmon_trace_flush_thread(void)
{
	if (!gmon_current_trace || !gmon_process_is_owner())
		return;
	/* The program may be exiting from a handler that has interrupted a hook. */
	gmon_dispatch_drain_by_force();
	gmon_trace_add_mark(NULL, gmon_entry_sp());
}

GMON_HOOK_PATH void gmon_trace_end_thread(void)
{
	if (!gmon_current_trace)
		return;

	gmon_sigset mask = gmon_signals_block();

	gmon_dispatch_drain_by_force();

	struct gmon_thread_trace *thread = gmon_current_trace;

	if (thread)
		gmon_general_path_end_thread(thread);
	gmon_signals_restore(mask);
}
