/* SPDX-License-Identifier: MIT */
/* Decides when a thread gets a perf event beside its timer, and when it loses it. */
#ifndef GMON_CLOCKS_H
#define GMON_CLOCKS_H

#include "sample/timer.h"

/* A thread that keeps in step with the tick may never have one, so it cannot wait for that. */
void gmon_clocks_start_thread(struct gmon_timer *timer);

/* In the handler, for each signal of ours.  The count is of all the thread's ticks. */
void gmon_clocks_review(struct gmon_timer *timer, bool is_tick, uint64_t ticks);

#endif
