/* SPDX-License-Identifier: MIT */
/*
 * The process that answers the agents' requests; see protocol.h.  Each request gets a
 * process of its own, so a file that upsets the decoder only goes unpatched.
 */
#ifndef GMON_RUN_PLANNER_H
#define GMON_RUN_PLANNER_H

#include <sys/types.h>

#include "options.h"
#include "workplace.h"

struct planner {
	pid_t pid;
	int listener;
	struct planner_totals *totals;
};

/* It inherits the signal mask. */
struct planner planner_start(const struct options *options, const struct workplace *place);
void planner_stop(const struct planner *planner);

/* One line on standard error. */
void planner_summarize(const struct planner *planner, const struct options *options,
		       const struct workplace *place);

#endif
