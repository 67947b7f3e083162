/* SPDX-License-Identifier: MIT */
/*
 * Moves the profile between its states, and tells the collectors; monitor(3) has the table.  Every
 * call is defined in every state.  Each takes the control lock, and does nothing in a process that
 * does not own the profile.  control.c also has the calls of the startup object and of gmon-run.
 */
#ifndef GMON_CONTROL_H
#define GMON_CONTROL_H

#include "common/range.h"

/* As monstartup, moncontrol and _mcleanup. */
void gmon_control_open(struct gmon_range range);
void gmon_control_pause(bool paused);
void gmon_control_close(void);

/* As monitor, which stops the profile if the range starts at 0. */
void gmon_control_select(struct gmon_range range);

/* For any other call that may start a collector: runs the step under both locks. */
void gmon_control_run(void (*step)(void *), void *argument);

#endif
