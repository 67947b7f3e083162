/* SPDX-License-Identifier: MIT */
/*
 * A thread's time, with the parts of it that were the profiler's or were spent without a CPU.
 * A *gap* is the time between two hooks.  Only the kernel knows whether the thread has waited
 * in one, and asking is slow, so only long gaps are checked.
 */
#ifndef GMON_TRACE_THREAD_THREAD_CLOCK_H
#define GMON_TRACE_THREAD_THREAD_CLOCK_H

#include "trace/process/ticks.h"

struct gmon_thread_clock {
	struct gmon_moment now; /* the time of the latest hook */
	uint64_t checked_gap_ticks; /* a gap that is longer is checked for a wait */
	uint64_t brief_gap_ticks; /* that, or the most that GMON_WORD_BRIEF holds if this is less */
	uint64_t long_gap_ticks; /* the usual value of checked_gap_ticks */
	uint64_t off_cpu_ns; /* the monotonic clock less the thread's CPU clock, when last read */
	uint32_t watched_gaps; /* after brief waits, so many shorter gaps are checked too */
};

/* For the calling thread, in an open trace. */
void gmon_thread_clock_start(struct gmon_thread_clock *clock);

/* Hook path.  Adds the time for which the thread had no CPU in the gap that has just ended. */
void gmon_thread_clock_check_gap(struct gmon_thread_clock *clock, uint64_t gap_ticks);

/* Hook path.  Adds the time of work that the runtime has just finished. */
void gmon_thread_clock_add_overhead(struct gmon_thread_clock *clock, uint64_t ticks);

/* At a sample between two hooks: looks for waits that were too brief to be checked. */
void gmon_thread_clock_sample(struct gmon_thread_clock *clock, uint64_t ticks);

#endif
