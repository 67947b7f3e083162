/* SPDX-License-Identifier: MIT */
/* What a thread does between its hooks, as far as the kernel's clocks and the samples tell. */
#ifndef GMON_TRACE_THREAD_THREAD_CLOCK_H
#define GMON_TRACE_THREAD_THREAD_CLOCK_H

#include "trace/thread/thread_trace.h"

/* Asking the kernel whether a thread has waited takes about a hundredth of this. */
enum { GMON_LONG_GAP_NS = 20 * 1000 };

/* For a new lane, which has its rules. */
void gmon_gap_start(struct gmon_lane *lane);

/* Hook path.  For a gap that has just ended: adds the time for which it had no CPU. */
void gmon_gap_measure_wait(struct gmon_lane *lane, uint64_t gap_ticks);

/* Hook path.  For work of the runtime that has just ended. */
void gmon_gap_add_own(struct gmon_lane *lane, uint64_t ticks);

/* For the sampler, with the lane that it has suspended. */
void gmon_gap_sample(struct gmon_lane *lane, uintptr_t sp, uint64_t cpu_ns);

#endif
