/* SPDX-License-Identifier: MIT */
/* Hands the events to a library of the user's; see gmon_plugin(3). */
#ifndef GMON_TRACE_EVENTS_PLUGIN_H
#define GMON_TRACE_EVENTS_PLUGIN_H

#include "trace/thread/thread_trace.h"

extern GMON_HIDDEN _Atomic int gmon_plugin_is_loaded;

/* These run the user's code, so the caller must hold no lock.  Repeats do nothing. */
void gmon_plugin_load(void);
void gmon_plugin_finish(void);

/* Hook path.  Tells the plugin of the event that the thread has just written. */
void gmon_plugin_tell(struct gmon_thread_trace *thread, enum gmon_word_kind kind,
		      const struct gmon_site *site, const char *text);

#endif
