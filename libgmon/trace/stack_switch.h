/* SPDX-License-Identifier: MIT */
/*
 * Suspends the calls of a stack that the thread has left, and resumes those of one that it has
 * come back to.  No hook sees the switch itself, which lies somewhere before the step.
 * All hook path.
 */
#ifndef GMON_TRACE_STACK_SWITCH_H
#define GMON_TRACE_STACK_SWITCH_H

#include "trace/stacks/suspended_stacks.h"
#include "trace/thread/hook_event.h"

/* Leaves all of the lane's stacks but so many. */
void gmon_switch_away(const struct gmon_step *step, uint32_t kept_stacks);

/* Does that, and adds the parked calls of the vacant stack.  Fails without room. */
bool gmon_switch_back(const struct gmon_step *step, uint32_t kept_stacks,
		      const struct gmon_parked *parked);

/* Drops the innermost calls whose return addresses are gone, but none within the depth. */
void gmon_drop_overwritten(const struct gmon_step *step, uint32_t least_depth);

#endif
