/* SPDX-License-Identifier: MIT */
/* The user's back end; see gmon_plugin(3). */
#ifndef GMON_TRACE_EVENTS_PLUGIN_H
#define GMON_TRACE_EVENTS_PLUGIN_H

#include "trace/thread/thread_trace.h"

extern GMON_HIDDEN _Atomic int gmon_plugin_is_loaded;

/* Ordinary, and without the lock.  Repeats of each do nothing. */
void gmon_plugin_load(void);
void gmon_plugin_finish(void);

/* Hook path.  Of the event that the lane has just written. */
void gmon_plugin_tell(struct gmon_lane *lane, enum gmon_word_kind kind,
		      const struct gmon_site *site, const char *text);

#endif
