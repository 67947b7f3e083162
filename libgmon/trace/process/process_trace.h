/* SPDX-License-Identifier: MIT */
/* The process's trace as a whole.  It is made by the first traced call. */
#ifndef GMON_TRACE_PROCESS_PROCESS_TRACE_H
#define GMON_TRACE_PROCESS_PROCESS_TRACE_H

#include "common/settings/name_filter.h"
#include "trace/thread/thread_trace.h"

/* For the hook path, which cannot ask the settings. */
extern GMON_HIDDEN const struct gmon_name_filter *gmon_trace_threads;
extern GMON_HIDDEN gmon_matches gmon_trace_matched_threads;

/* NULL until it is open. */
extern GMON_HIDDEN struct gmon_trace_chunk *_Atomic gmon_trace;

/* Hook path. */
void gmon_trace_lose_call(void);

/* Hook path.  Some calls of a coroutine could not be followed across a switch. */
void gmon_trace_lose_stack(void);

/* The rest need the record lock. */

/* For a thread or a function that there is no memory to trace. */
void gmon_trace_lose_events(void);

/* Repeats do nothing.  Fails when memory runs out. */
bool gmon_trace_open(enum gmon_site_kind first_hook);

/* For the calling thread's new lane. */
void gmon_trace_set_rules(struct gmon_lane *lane);

/* Brings the clock's rate and latest time up to date and, with a lane, the hooks' costs. */
void gmon_trace_tend(struct gmon_lane *lane);

/* No new call is traced while either holds. */
void gmon_trace_set_paused(enum gmon_trace_pause cause, bool is_paused);

/* For a profile that is opened again: drops all events. */
void gmon_trace_restart(void);

/* At the last save: warns of settings that have had no effect. */
void gmon_trace_report(void);

/* For the child of a fork. */
void gmon_trace_forget(void);

#endif
