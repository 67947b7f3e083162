/* SPDX-License-Identifier: MIT */
/* Ends a lane's calls, and decides at what time.  All hook path. */
#ifndef GMON_TRACE_EVENTS_CALL_END_H
#define GMON_TRACE_EVENTS_CALL_END_H

#include "trace/thread/hook_event.h"

/* Moves the lane's time on to that of the step. */
void gmon_step_take_time(const struct gmon_step *step);

/* Ends the calls beyond the depth, now. */
void gmon_leave_down_to(const struct gmon_step *step, uint32_t depth, enum gmon_word_kind kind);

/* For calls that have ended unseen, some time since the last hook. */
void gmon_drop_down_to(const struct gmon_step *step, uint32_t depth);

#endif
