/* SPDX-License-Identifier: MIT */
/* Lets the calling thread into the trace: gives it a lane, and decides whether it is chosen. */
#ifndef GMON_TRACE_THREAD_START_H
#define GMON_TRACE_THREAD_START_H

#include "trace/thread/thread_trace.h"

/* Hook path.  NULL if the thread can have none now. */
struct gmon_lane *gmon_lane_open(enum gmon_site_kind first_hook);

/* Hook path.  Decides again whether the thread is chosen. */
void gmon_lane_choose(struct gmon_lane *lane);

/* For the child of a fork, whose first traced call takes over the open calls. */
void gmon_lane_forget(void);

#endif
