/* SPDX-License-Identifier: MIT */
/*
 * A file of ours that is opened by its path for each use, because hosts close
 * descriptors.  Another file that takes its name is never written to.
 */
#ifndef GMON_KEPT_FILE_H
#define GMON_KEPT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

struct gmon_kept_file {
	char path[PATH_MAX];
	dev_t device;
	ino_t inode;
};

/* These take its name for now, and return a descriptor or a negated error number. */
int gmon_kept_file_create(struct gmon_kept_file *file, const char *path, mode_t mode);
int gmon_kept_file_open(const struct gmon_kept_file *file, const char *path);

bool gmon_kept_file_is(const struct gmon_kept_file *file, int fd);

/* Both return 0 or an error number.  The function may be called more than once. */
int gmon_kept_file_use(const struct gmon_kept_file *file,
		       int (*function)(int fd, const void *argument), const void *argument);

#endif
