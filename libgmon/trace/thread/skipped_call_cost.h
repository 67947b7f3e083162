/* SPDX-License-Identifier: MIT */
/*
 * Charges the hooks of calls that are left out of the trace to the profiler.  Such hooks write
 * no time, so their cost is an estimate.  Millions of them may lie between two events, where a
 * small error would add up, so the estimate is corrected by the samples that fall in the hooks.
 */
#ifndef GMON_TRACE_THREAD_SKIPPED_CALL_COST_H
#define GMON_TRACE_THREAD_SKIPPED_CALL_COST_H

#include "trace/thread/event_buffer.h"

struct gmon_skipped_call_cost {
	uint64_t filtered_ticks; /* the charge for a call that a filter leaves out */
	uint64_t charged_ticks; /* the sum of all charges */
	uint64_t too_short_ticks; /* the charge for a call below GMON_TRACE_MIN */
	/* A charge is its calibrated cost times the factor, shifted right by GMON_COST_BITS. */
	uint64_t calibrated_filtered_ticks, calibrated_too_short_ticks, factor;
	/* The totals that the factor is learnt from. */
	int64_t calibrated_sum, sampled_sum, error_sum;
	struct {
		uint64_t written_ticks, overhead_ticks, charged_ticks, exit_count;
	} at_last_sample;
};

/* The time that one sample stands for, and the part of it that it found to be the profiler's. */
struct gmon_sampled_ticks {
	int64_t all, profiler;
};

/* Hook path.  The ticks are one of the two charges. */
GMON_INLINE void gmon_skipped_call_charge(struct gmon_skipped_call_cost *cost,
					  struct gmon_moment *now, uint64_t ticks)
{
	now->overhead_ticks += ticks;
	cost->charged_ticks += ticks;
}

void gmon_skipped_call_cost_calibrate(struct gmon_skipped_call_cost *cost, uint64_t filtered_ticks,
				      uint64_t too_short_ticks);

/* The whole cost is that of a traced call's hooks, shifted left by GMON_COST_BITS. */
void gmon_skipped_call_cost_sample(struct gmon_skipped_call_cost *cost, struct gmon_moment *now,
				   const struct gmon_event_buffer *buffer, uint64_t whole_cost,
				   struct gmon_sampled_ticks sample);

#endif
