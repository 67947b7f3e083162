/* SPDX-License-Identifier: MIT */
/*
 * The process that takes the agents' requests; see protocol.h.  Each gets a process of its own,
 * so a file that upsets the decoder only goes unpatched.  A run has one planner at most.
 */
#ifndef GMON_RUN_PLANNER_H
#define GMON_RUN_PLANNER_H

#include "options.h"
#include "run_directory.h"

/* The planner inherits the signal mask. */
void planner_start(const struct options *options, const struct run_directory *run);

/* Waits for the requests that have come, unless a signal asks this process to end. */
void planner_stop(void);

/* Prints one line about what was patched.  Call it once the log has been collected. */
void planner_summarize(const struct options *options, const struct run_directory *run);

#endif
