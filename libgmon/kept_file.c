/* SPDX-License-Identifier: MIT */
#include "kept_file.h"

#include <errno.h>
#include <fcntl.h>

#include "kernel.h"

int gmon_kept_file_create(struct gmon_kept_file *file, const char *path, mode_t mode)
{
	int fd = (int)GMON_SYSCALL(openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
				   mode);
	struct stat status = { 0 };

	if (fd >= 0)
		GMON_SYSCALL(fstat, fd, &status, 0, 0);
	file->device = status.st_dev;
	file->inode = status.st_ino;
	return fd;
}

bool gmon_kept_file_is(const struct gmon_kept_file *file, int fd)
{
	struct stat status = { 0 };

	return !GMON_SYSCALL(fstat, fd, &status, 0, 0) && status.st_dev == file->device &&
	       status.st_ino == file->inode;
}

int gmon_kept_file_open(const struct gmon_kept_file *file, const char *path)
{
	int fd = (int)GMON_SYSCALL(openat, AT_FDCWD, path,
				   O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0);

	if (fd < 0 || gmon_kept_file_is(file, fd))
		return fd;
	GMON_SYSCALL(close, fd, 0, 0, 0);
	return -ESTALE;
}

int gmon_kept_file_use(const struct gmon_kept_file *file,
		       int (*function)(int fd, const void *argument), const void *argument)
{
	enum { MOST_TRIES = 16 };
	int error = EBADF;

	/* Another thread may be closing all descriptors. */
	for (int tries = 0; tries < MOST_TRIES && (error == EBADF || error == ESTALE); tries++) {
		int fd = gmon_kept_file_open(file, file->path);

		error = fd < 0 ? -fd : function(fd, argument);
		if (fd >= 0 && error != EBADF)
			GMON_SYSCALL(close, fd, 0, 0, 0);
	}
	return error;
}
