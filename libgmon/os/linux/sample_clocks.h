/* SPDX-License-Identifier: MIT */
/* Decides when a thread gets a perf event beside its timer, and when it loses it. */
#ifndef GMON_OS_LINUX_SAMPLE_CLOCKS_H
#define GMON_OS_LINUX_SAMPLE_CLOCKS_H

#include <pthread.h>

#include "os/linux/tick_timer.h"

/* A thread that keeps in step with the tick may never have one, so it cannot wait for that. */
void gmon_clocks_start_thread(struct gmon_timer *timer);

/*
 * The same in three steps, for pthread_create.  An event takes a descriptor for a moment, which
 * neither thread may see.  So the creator opens it, while the new thread waits.
 */
bool gmon_clocks_admit_thread(void);
void gmon_clocks_open_for(pthread_t thread, struct gmon_perf_clock *event);
void gmon_clocks_start_with(struct gmon_timer *timer, struct gmon_perf_clock *event);

/* In the handler, for each signal of ours.  The count is of all the thread's ticks. */
void gmon_clocks_review(struct gmon_timer *timer, bool is_tick, uint64_t ticks);

#endif
