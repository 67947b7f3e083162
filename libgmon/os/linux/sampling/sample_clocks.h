/* SPDX-License-Identifier: MIT */
/* Decides when a thread gets a perf event beside its timer, and when it loses it. */
#ifndef GMON_OS_LINUX_SAMPLING_SAMPLE_CLOCKS_H
#define GMON_OS_LINUX_SAMPLING_SAMPLE_CLOCKS_H

#include <pthread.h>

#include "os/linux/sampling/tick_timer.h"

/* For a new profile; see gmon_samples_are_ticks_only. */
void gmon_clocks_reset(void);

/*
 * Gives the calling thread an event.  That cannot be left to its first tick, because a thread that
 * sleeps in step with the ticks may never meet one.
 */
void gmon_clocks_start_thread(void);

/*
 * The same in three steps, for pthread_create.  An event takes a descriptor for a moment, which
 * neither thread may see.  So the creator asks whether there is to be one and opens it, while the
 * new thread waits to start with it.
 */
bool gmon_clocks_admit_thread(void);
void gmon_clocks_open_for(pthread_t thread, struct gmon_perf_clock *event);
void gmon_clocks_start_with(struct gmon_perf_clock *event);

/*
 * For each signal of ours: closes the event, or tries again for one.  Ticks are the thread's so
 * far.
 */
void gmon_clocks_review(struct gmon_timer *timer, bool is_tick, uint64_t ticks);

#endif
