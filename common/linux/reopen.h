/* SPDX-License-Identifier: MIT */
/*
 * A live record is read-only, so that its program cannot overwrite it by mistake.  The runtime and
 * gmon-run make it writable only for the moment that it takes to open it.
 */
#ifndef GMON_LINUX_REOPEN_H
#define GMON_LINUX_REOPEN_H

#include <fcntl.h>
#include <sys/stat.h>

#include "common/linux/syscall.h"

/*
 * Opens the path for writing, given a descriptor that reads the same file, and that file's mode.
 * Returns a descriptor, or a negated error number.
 */
static inline int gmon_reopen_to_write(int reading_fd, mode_t mode, const char *path)
{
	const int flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_LARGEFILE | O_CLOEXEC;

	GMON_SYSCALL(fchmod, reading_fd, mode | S_IWUSR, 0, 0);

	int fd = (int)GMON_SYSCALL(openat, AT_FDCWD, path, flags, 0);

	GMON_SYSCALL(fchmod, reading_fd, mode, 0, 0);
	return fd;
}

#endif
