/* SPDX-License-Identifier: MIT */
/*
 * Writes a thread's events, so that they follow its open calls.  With GMON_TRACE_MIN, an entry is
 * *pending* until its call is known to be long enough, and is written only then.  All hook path.
 */
#ifndef GMON_TRACE_EVENTS_EVENTS_H
#define GMON_TRACE_EVENTS_EVENTS_H

#include "trace/thread/thread_trace.h"

/* Writes the entry of the call that has just been pushed, or leaves it pending. */
void gmon_events_enter(struct gmon_thread_trace *thread);

/* Ends the innermost call at the thread's present time, as GMON_WORD_EXIT or GMON_WORD_LEFT. */
void gmon_events_leave(struct gmon_thread_trace *thread, enum gmon_word_kind kind);

/* Pops the innermost call, which has its switch_id, as one that will go on later. */
void gmon_events_suspend(struct gmon_thread_trace *thread);

/* Pushes the suspended call that has been copied to just above the innermost. */
void gmon_events_resume(struct gmon_thread_trace *thread);

/* Writes the ends of calls that were popped without one.  If it fails, none may be pushed. */
bool gmon_events_catch_up(struct gmon_thread_trace *thread);

/* Writes an event that is no part of a call.  Only a mark has a text. */
void gmon_events_note(struct gmon_thread_trace *thread, enum gmon_word_kind kind, const char *text);

#endif
