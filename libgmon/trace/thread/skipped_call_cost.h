/* SPDX-License-Identifier: MIT */
/*
 * Keeps the cost of calls that are left out of the trace true to the samples.
 * They read no clock, so it is an estimate, and millions may lie in one gap.
 */
#ifndef GMON_TRACE_THREAD_SKIPPED_CALL_COST_H
#define GMON_TRACE_THREAD_SKIPPED_CALL_COST_H

#include "trace/thread/thread_trace.h"

/* As the calibration has them, in ticks. */
void gmon_reckoning_set_costs(struct gmon_lane *lane, uint64_t skipped_ticks,
			      uint64_t dropped_ticks);

/* For the sampler, with the lane that it has suspended. */
void gmon_reckoning_sample(struct gmon_lane *lane, uint64_t periods, uint64_t profiler_periods,
			   uint64_t period_ns);

#endif
