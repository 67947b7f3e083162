/* SPDX-License-Identifier: MIT */
/*
 * Applies any hook's event to a thread's trace, and so defines what the fast paths must do.
 * Calls that were left by a jump or an exception are found out here, at the next hook, as are
 * switches of stacks.  All hook path.
 */
#ifndef GMON_TRACE_GENERAL_PATH_H
#define GMON_TRACE_GENERAL_PATH_H

#include "trace/thread/thread_trace.h"

/* The caller must be the holder of the thread's handler queue. */
void gmon_general_path_apply(struct gmon_thread_trace *thread, const struct gmon_hook_event *hook);

/* Ends all calls of a thread that ends. */
void gmon_general_path_end_thread(struct gmon_thread_trace *thread);

#endif
