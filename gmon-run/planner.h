/* SPDX-License-Identifier: MIT */
/*
 * The process that takes the agents' requests; see protocol.h.  Each gets a process of its own,
 * so a file that upsets the decoder only goes unpatched.  A run has one planner at most.
 */
#ifndef GMON_RUN_PLANNER_H
#define GMON_RUN_PLANNER_H

#include "options.h"
#include "workplace.h"

/* It inherits the signal mask. */
void planner_start(const struct options *options, const struct workplace *place);

/* Waits for the requests that have come, unless a signal asks this process to end. */
void planner_stop(void);

/* One line on standard error, once the log has been collected. */
void planner_summarize(const struct options *options, const struct workplace *place);

#endif
