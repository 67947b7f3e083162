/* SPDX-License-Identifier: MIT */
/* The private directory that holds a run's files, out of the program's sight, until it ends. */
#ifndef GMON_RUN_RUN_DIRECTORY_H
#define GMON_RUN_RUN_DIRECTORY_H

#include "options.h"
#include "out_directory.h"
#include "program.h"

struct run_directory {
	uint64_t run_id;
	char *root, *results; /* the directory, and the one in it for profiles and the log */
	char *destination; /* where results go: "" or "DIRECTORY/"; NULL if none are kept */
	int lock; /* on the destination if that is from --out-dir, and else -1 */
	char *profile; /* the path there of the first process's profile, or NULL */
	struct texts records; /* the paths of those that have been collected */
	bool has_results; /* other than the log, and perhaps still in use */
	bool has_profile, has_log; /* among what has been collected */
	bool holds_profiles; /* some could not be moved, so it must not be removed */
};

/* Makes the directory, and points GMON_OUT and GMON_LIVE_DIR into it. */
void run_directory_open(struct run_directory *run, const struct options *options,
			const struct program *program);

/* Works out the profile's path, which may depend on the id of the first process. */
void run_directory_name_profile(struct run_directory *run, const struct options *options,
				const struct program *program, pid_t pid);

/*
 * Lets gprof-lite find the run before it ends; see run_files.h.  This takes over standard input.
 * The run is no worse for a failure, so that is silent.
 */
void run_directory_show(const struct run_directory *run);

/*
 * Moves the files to the destination, but for those of running processes, or fails with a message.
 * Without a destination it lists the records where they are.
 */
bool run_directory_collect(struct run_directory *run);

void run_directory_remove(const struct run_directory *run);

#endif
