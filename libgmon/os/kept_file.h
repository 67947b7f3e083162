/* SPDX-License-Identifier: MIT */
/*
 * A file of ours that is opened by its path when need be, because hosts close
 * descriptors.  Another file that takes its name or number is never written to.
 */
#ifndef GMON_OS_KEPT_FILE_H
#define GMON_OS_KEPT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

struct gmon_kept_file {
	char path[PATH_MAX];
	dev_t device;
	ino_t inode;
	mode_t mode;
	int held_fd; /* or 0 */
};

/* These take its name for now, and return a descriptor or a negated error number. */
int gmon_kept_file_create(struct gmon_kept_file *file, const char *path, mode_t mode);
int gmon_kept_file_open(const struct gmon_kept_file *file, const char *path);

bool gmon_kept_file_is(const struct gmon_kept_file *file, int fd);

/* It may be called more than once.  It and the next two return 0 or an error number. */
typedef int gmon_file_user(int fd, const void *argument);

int gmon_kept_file_use(const struct gmon_kept_file *file, gmon_file_user *function,
		       const void *argument);

/*
 * For a file in constant use: keeps it open, at a number that the host is unlikely
 * to want.  Each time that we take the lowest, another thread may be about to.
 */
int gmon_kept_file_use_and_hold(struct gmon_kept_file *file, gmon_file_user *function,
				const void *argument);
void gmon_kept_file_let_go(struct gmon_kept_file *file);

#endif
