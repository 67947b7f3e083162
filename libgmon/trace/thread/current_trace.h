/* SPDX-License-Identifier: MIT */
/* The calling thread's trace, which hooks cannot see while the runtime works.  All hook path. */
#ifndef GMON_TRACE_THREAD_CURRENT_TRACE_H
#define GMON_TRACE_THREAD_CURRENT_TRACE_H

#include "record/threads.h"
#include "trace/thread/thread_trace.h"

/* Each entry of the list of threads points to its trace, which may be an earlier thread's. */
extern GMON_HIDDEN const struct gmon_thread_room gmon_trace_room;

GMON_INLINE struct gmon_thread_trace **gmon_trace_of(struct gmon_thread *entry)
{
	return gmon_thread_state(entry, &gmon_trace_room);
}

/* It is NULL until the thread's first traced call, and while the runtime is at work. */
extern GMON_HIDDEN GMON_THREAD_LOCAL struct gmon_thread_trace *gmon_current_trace;

/* In between, no call is traced and the time is overhead.  They nest, and need signals blocked. */
void gmon_trace_enter_runtime(void);
void gmon_trace_leave_runtime(void);

/* Returns the trace that the last gmon_trace_enter_runtime has hidden, or NULL. */
struct gmon_thread_trace *gmon_trace_hidden(void);

/* Whether a hook that finds no current trace may make one. */
bool gmon_trace_may_start_thread(void);

/*
 * A task that clone has made without thread-local storage of its own finds its creator's trace,
 * and the two would corrupt it.  If the caller is such a task, this stops the tracing of both and
 * returns true.  It takes a system call, so hooks ask only where such a task soon shows itself:
 * when the trace is held or hidden, before a walk, and on entering the runtime.
 */
bool gmon_trace_stop_if_shared(void);

/* Takes the thread's trace away, for good unless it may start again. */
void gmon_trace_stop_thread(bool may_start_again);

#endif
