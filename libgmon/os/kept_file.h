/* SPDX-License-Identifier: MIT */
/*
 * A file that the runtime writes to for a long time.  Hosts close descriptors that are not theirs,
 * so it is opened again by its path when need be.  Another file that has taken its name or its
 * descriptor is never written to.
 */
#ifndef GMON_OS_KEPT_FILE_H
#define GMON_OS_KEPT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct gmon_kept_file {
	char path[PATH_MAX];
	uint64_t device, inode; /* which tell it from any other file */
	unsigned mode;
	int held_fd; /* or 0 */
};

/*
 * These take the path that the file has at the moment, and return a descriptor for writing or a
 * negated error number.  A read-only file is that for everybody but these functions.
 */
int gmon_kept_file_create(struct gmon_kept_file *file, const char *path, bool is_read_only);
int gmon_kept_file_open(const struct gmon_kept_file *file, const char *path);

bool gmon_kept_file_is(const struct gmon_kept_file *file, int fd);

/* Returns 0 or an error number.  It is called again if the host closes the descriptor meanwhile. */
typedef int gmon_file_user(int fd, const void *argument);

/* Calls the function with the file open, and returns its result or that of opening. */
int gmon_kept_file_use(const struct gmon_kept_file *file, gmon_file_user *function,
		       const void *argument);

/*
 * The same for a file in constant use, which stays open at a high descriptor until it is let go.
 * Opening it each time would take the lowest free descriptor, which a thread of the host's may
 * be counting on.
 */
int gmon_kept_file_use_and_hold(struct gmon_kept_file *file, gmon_file_user *function,
				const void *argument);
void gmon_kept_file_let_go(struct gmon_kept_file *file);

#endif
