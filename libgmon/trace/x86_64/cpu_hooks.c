/* SPDX-License-Identifier: MIT */
/* The C side of the trace hooks that only x86-64 has: those of -mfentry, and of patched code. */
#include "trace/events/calibration.h"
#include "trace/fast_path.h"
#include "trace/fentry.h"

/*
 * fast_path.S calls these if it has given up, or if it is done but events have been queued.  The
 * stack starts with the hook's return address, and the trace is the one that it found, or NULL.
 */
void gmon_trace_fentry(const uintptr_t *stack, bool is_done, const struct gmon_thread_trace *held,
		       uintptr_t frame);
void gmon_trace_return(const uintptr_t *stack, bool is_done, const struct gmon_thread_trace *held,
		       uintptr_t frame);

/* detour.S calls these.  The stack starts with the patched function's return address. */
void gmon_trace_detour_entry(const uintptr_t *stack, uintptr_t address, uintptr_t frame);
void gmon_trace_detour_exit(const uintptr_t *stack, uintptr_t jump_target, uintptr_t frame);
void gmon_trace_detour_return(const uintptr_t *stack, uintptr_t address, uintptr_t frame);

GMON_HIDDEN gmon_probe gmon_probe_fentry, gmon_probe_instrumented, gmon_probe_detour;

GMON_INLINE bool try_jump(struct gmon_thread_trace *thread, uintptr_t entry_sp, uintptr_t target)
{
	struct gmon_open_call *top = gmon_innermost(&thread->calls);

	if (top->entry_sp != entry_sp || top->jump_target || !gmon_try_clock(thread))
		return false;
	top->jump_target = target;
	thread->buffer.block->jump_word_count = thread->buffer.block->word_count;
	return true;
}

GMON_HOOK_PATH __attribute__((noinline)) static void leave_by_jump(struct gmon_thread_trace *thread,
								   const uintptr_t *stack,
								   uintptr_t frame,
								   uintptr_t target)
{
	uintptr_t entry_sp = (uintptr_t)stack;
	struct gmon_hook_event exit;

	if (gmon_queue_hold(&thread->queue, entry_sp) &&
	    gmon_end_try(thread, entry_sp, try_jump(thread, entry_sp, target)))
		return;
	gmon_hook_event_init(&exit, GMON_HOOK_EXIT, entry_sp, *stack);
	exit.jump_target = target;
	gmon_dispatch_from(thread, &exit, stack, frame);
}

/* The function returns, or makes a tail call if there is a target. */
GMON_INLINE void leave(struct gmon_thread_trace *thread, const uintptr_t *stack, uintptr_t frame,
		       uintptr_t jump_target)
{
	if (thread && jump_target)
		leave_by_jump(thread, stack, frame, jump_target);
	else if (thread)
		gmon_leave(thread, 0, (uintptr_t)stack, *stack, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_fentry(const uintptr_t *stack, bool is_done,
				      const struct gmon_thread_trace *held, uintptr_t frame)
{
	gmon_dispatch_check_retired(held);

	struct gmon_thread_trace *thread = gmon_trace_for_hook(GMON_SITE_FENTRY);
	const struct gmon_site *site = thread ? gmon_site_at(*stack, GMON_SITE_FENTRY, 0) : NULL;

	if (!site)
		return;
	stack += 1 + site->sp_offset / (int32_t)sizeof(*stack);
	if (is_done)
		gmon_dispatch_drain(thread, (uintptr_t)stack);
	else
		gmon_enter(thread, site, (uintptr_t)stack, *stack, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_return(const uintptr_t *stack, bool is_done,
				      const struct gmon_thread_trace *held, uintptr_t frame)
{
	gmon_dispatch_check_retired(held);
	if (is_done)
		gmon_dispatch_drain(NULL, (uintptr_t)(stack + 1));
	else
		leave(gmon_trace_for_hook(GMON_SITE_FENTRY), stack + 1, frame,
		      gmon_jump_target(*stack));
}

GMON_HOOK_PATH void gmon_trace_detour_entry(const uintptr_t *stack, uintptr_t address,
					    uintptr_t frame)
{
	struct gmon_thread_trace *thread = gmon_trace_for_hook(GMON_SITE_DETOUR);
	const struct gmon_site *site =
		thread ? gmon_site_at(address, GMON_SITE_DETOUR, address - 1) : NULL;

	if (site)
		gmon_enter(thread, site, (uintptr_t)stack, *stack, stack, frame);
}

GMON_HOOK_PATH void gmon_trace_detour_exit(const uintptr_t *stack, uintptr_t jump_target,
					   uintptr_t frame)
{
	leave(gmon_trace_for_hook(GMON_SITE_DETOUR), stack, frame, jump_target);
}

/*
 * A call has returned to the address, yet one at its entry_sp or below is still open.  That one
 * has made a tail call of untraced code, or has been left by a jump or an exception.
 */
GMON_HOOK_PATH void gmon_trace_detour_return(const uintptr_t *stack, uintptr_t address,
					     uintptr_t frame)
{
	struct gmon_thread_trace *thread = gmon_current_trace;
	uintptr_t entry_sp = (uintptr_t)stack;
	struct gmon_hook_event mark;

	if (!thread || !thread->calls.depth)
		return;

	const struct gmon_open_call *top = gmon_innermost(&thread->calls);

	if (top->entry_sp == entry_sp && top->return_address == address) {
		gmon_dispatch_exit(0, entry_sp, address, stack, frame, thread);
		return;
	}
	gmon_hook_event_init(&mark, GMON_HOOK_MARK, entry_sp, address);
	mark.position = (struct gmon_position){ address, (uintptr_t)(stack + 1), frame, 0 };
	gmon_dispatch(thread, &mark);
}

gmon_probe *gmon_probe_for(enum gmon_site_kind hook)
{
	if (hook == GMON_SITE_FENTRY)
		return gmon_probe_fentry;
	return hook == GMON_SITE_DETOUR ? gmon_probe_detour : gmon_probe_instrumented;
}
