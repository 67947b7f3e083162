/* SPDX-License-Identifier: MIT */
/* The private directory that holds a run's files, out of the program's sight, until it ends. */
#ifndef GMON_RUN_WORKPLACE_H
#define GMON_RUN_WORKPLACE_H

#include "options.h"
#include "program.h"

#define LOG_NAME "gmon-run.log"

struct workplace {
	uint64_t run_id;
	char *root, *results; /* the second is in the first */
	char *destination; /* empty or with a slash at its end; NULL if nothing is to be kept */
	char *profile; /* there, of the first process; NULL likewise */
	struct texts records; /* that have been collected */
	bool has_results; /* other than the log, and perhaps still in use */
	bool has_profile, has_log; /* among what has been collected */
	bool holds_profiles; /* that could not be moved */
};

/* Points GMON_OUT and GMON_LIVE_DIR into it. */
void workplace_open(struct workplace *place, const struct options *options,
		    const struct program *program);

/* Once the id of the first process is known. */
void workplace_name_profile(struct workplace *place, const struct options *options,
			    const struct program *program, pid_t pid);

/*
 * Moves the files to the destination, but for those of running processes, or fails with a message.
 * Without a destination it lists the records where they are.
 */
bool workplace_collect(struct workplace *place);

void workplace_remove(const struct workplace *place);

#endif
