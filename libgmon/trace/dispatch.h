/* SPDX-License-Identifier: MIT */
/*
 * Takes a hook's event to the general path, or to the handler queue if the hook has interrupted
 * another.  All hook path.
 */
#ifndef GMON_TRACE_DISPATCH_H
#define GMON_TRACE_DISPATCH_H

#include "trace/thread/current_trace.h"

void gmon_dispatch(struct gmon_thread_trace *thread, const struct gmon_hook_event *hook);

/* Gives the event its position: the stack starts with a return address, whose frame that is. */
void gmon_dispatch_from(struct gmon_thread_trace *thread, struct gmon_hook_event *hook,
			const uintptr_t *stack, uintptr_t frame);

/* These make the event too, so that the fast paths need no room for one.  The function may be 0. */
void gmon_dispatch_entry(const struct gmon_site *site, uintptr_t entry_sp, uintptr_t return_address,
			 const uintptr_t *stack, uintptr_t frame, struct gmon_thread_trace *thread);
void gmon_dispatch_exit(uintptr_t function, uintptr_t entry_sp, uintptr_t return_address,
			const uintptr_t *stack, uintptr_t frame, struct gmon_thread_trace *thread);

/* Applies the events that were queued while a hook held the trace, which it has now released. */
void gmon_dispatch_drain(const struct gmon_thread_trace *held, uintptr_t entry_sp);

/* Applies them even if a hook holds the trace.  That one must be known never to go on. */
void gmon_dispatch_drain_by_force(void);

/* A hook that goes on after its trace was retired may have garbled the events.  It may be NULL. */
GMON_INLINE void gmon_dispatch_check_retired(const struct gmon_thread_trace *held)
{
	if (held && held->is_retired)
		gmon_trace_flag(GMON_TRACE_DISTURBED);
}

#endif
