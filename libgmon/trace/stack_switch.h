/* SPDX-License-Identifier: MIT */
/*
 * Suspends the calls of a stack that the thread has left, and resumes those of one that it has
 * come back to.  No hook sees the switch itself, only a later one does.  All hook path.
 */
#ifndef GMON_TRACE_STACK_SWITCH_H
#define GMON_TRACE_STACK_SWITCH_H

#include "trace/update.h"

/* Leaves all of the thread's stacks but the outermost so many. */
void gmon_switch_away(const struct gmon_update *update, uint32_t kept_stacks);

/* Does the same, and then resumes the suspended calls on stacks.empty.  Fails without room. */
bool gmon_switch_back(const struct gmon_update *update, uint32_t kept_stacks,
		      const struct gmon_suspended_stack *suspended);

#endif
