/* SPDX-License-Identifier: MIT */
/*
 * Lets signal handlers be traced while they interrupt a hook.  One hook at a
 * time holds the lane; the others queue what they see for it.  All hook path.
 */
#ifndef GMON_TRACE_THREAD_HANDLER_QUEUE_H
#define GMON_TRACE_THREAD_HANDLER_QUEUE_H

#include <stdatomic.h>

#include "trace/general_path.h"

/* Applies the sighting now if it can, and otherwise later. */
void gmon_queue_submit(struct gmon_lane *lane, const struct gmon_sighting *sighting);

/* With the lane that a hook has held, or NULL: flags the trace if that was retired meanwhile. */
void gmon_queue_check(const struct gmon_lane *held);

/* Applies all that waits.  With force, also if a hook that will not go on holds the lane. */
void gmon_queue_drain(const struct gmon_lane *held, uintptr_t slot, bool with_force);

/* For a lane that has something queued. */
uint64_t gmon_queue_first_ticks(const struct gmon_lane *lane);

GMON_INLINE bool gmon_lane_take(struct gmon_lane *lane, uintptr_t slot)
{
	return !lane->queued && gmon_claim(&lane->busy, slot);
}

/* Returns whether the queue is to be drained. */
GMON_INLINE bool gmon_lane_release(struct gmon_lane *lane)
{
	atomic_signal_fence(memory_order_seq_cst);
	lane->busy = 0;
	atomic_signal_fence(memory_order_seq_cst);
	return lane->queued;
}

#endif
