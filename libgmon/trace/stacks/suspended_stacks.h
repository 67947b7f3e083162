/* SPDX-License-Identifier: MIT */
/*
 * Keeps the open calls of the stacks that no thread is running on, by their bases.  Any thread
 * may be the one to resume them.  It takes no lock, and frees nothing.  All hook path.
 */
#ifndef GMON_TRACE_STACKS_SUSPENDED_STACKS_H
#define GMON_TRACE_STACKS_SUSPENDED_STACKS_H

#include "trace/thread/thread_trace.h"

struct gmon_parked {
	struct gmon_parked *next;
	uintptr_t base;
	const void *_Atomic runner; /* stands for the thread that was last seen on it */
	_Atomic int is_held;
	int pid; /* of the process whose sites the frames have */
	uint32_t count, capacity;
	struct gmon_frame *frames;
};

/* Whether any calls have ever been parked. */
extern GMON_HIDDEN _Atomic bool gmon_has_parked;

/* Notes that the lane's thread runs on the stack. */
void gmon_parking_visit(const struct gmon_lane_stack *stack, const struct gmon_lane *lane);

/* The same, and returns its calls if it has any; the caller must then release them. */
struct gmon_parked *gmon_parking_take(const struct gmon_lane_stack *stack,
				      const struct gmon_lane *lane);
void gmon_parking_release(struct gmon_parked *parked);

/* Copies the lane's innermost calls.  Fails without memory, or if another thread has gone on. */
bool gmon_parking_keep(const struct gmon_lane_stack *stack, const struct gmon_lane *lane);

#endif
