/* SPDX-License-Identifier: MIT */
/* Gives a thread its trace at its first traced call, and opens the process's trace if need be. */
#ifndef GMON_TRACE_THREAD_START_H
#define GMON_TRACE_THREAD_START_H

#include "trace/thread/current_trace.h"

/* Hook path.  Returns NULL if the calling thread cannot be traced now. */
struct gmon_thread_trace *gmon_trace_start_thread(enum gmon_site_kind first_hook);

GMON_INLINE struct gmon_thread_trace *gmon_trace_for_hook(enum gmon_site_kind hook)
{
	struct gmon_thread_trace *thread = gmon_current_trace;

	return thread ? thread : gmon_trace_start_thread(hook);
}

/*
 * For the child of a fork, whose first traced call starts a trace with the parent's open calls.
 * It needs the record lock.
 */
void gmon_trace_forget_thread(void);

#endif
