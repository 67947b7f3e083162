/* SPDX-License-Identifier: MIT */
/* The private directory that holds a run's files, out of the program's sight, until it ends. */
#ifndef GMON_RUN_WORKPLACE_H
#define GMON_RUN_WORKPLACE_H

#include "settings.h"
#include "support.h"

#define LOG_NAME "gmon-run.log"

struct workplace {
	uint64_t run_id;
	char *root, *results; /* the second is in the first */
	char *destination; /* empty or with a slash at its end; NULL if nothing is to be kept */
	struct texts records; /* that have been collected */
};

/* Points GMON_OUT and GMON_LIVE_DIR into it. */
void workplace_open(struct workplace *place, const struct gmon_settings *settings);

/* Moves the files to the destination, but for those of running processes.  Fails if any stays. */
bool workplace_collect(struct workplace *place);

void workplace_remove(const struct workplace *place);

#endif
