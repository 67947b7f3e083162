/* SPDX-License-Identifier: MIT */
#include "kept_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>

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

static bool is_held(const struct gmon_kept_file *file)
{
	return file->held_fd && gmon_kept_file_is(file, file->held_fd);
}

void gmon_kept_file_hold(struct gmon_kept_file *file)
{
	/* A higher one would make the kernel's table of them grow. */
	enum { MOST_DESCRIPTORS = 1024 };
	struct rlimit limit = { MOST_DESCRIPTORS, 0 };
	int fd = is_held(file) ? -1 : gmon_kept_file_open(file, file->path);

	if (fd < 0)
		return;
	GMON_SYSCALL(prlimit64, 0, RLIMIT_NOFILE, 0, &limit);

	rlim_t count = limit.rlim_cur < MOST_DESCRIPTORS ? limit.rlim_cur : MOST_DESCRIPTORS;
	long high = GMON_SYSCALL(fcntl, fd, F_DUPFD_CLOEXEC, count - count / 16 - 1, 0);

	GMON_SYSCALL(close, fd, 0, 0, 0);
	file->held_fd = high > 0 ? (int)high : 0;
}

void gmon_kept_file_let_go(struct gmon_kept_file *file)
{
	if (is_held(file))
		GMON_SYSCALL(close, file->held_fd, 0, 0, 0);
	file->held_fd = 0;
}

int gmon_kept_file_use(const struct gmon_kept_file *file,
		       int (*function)(int fd, const void *argument), const void *argument)
{
	enum { MOST_TRIES = 16 };
	int error = is_held(file) ? function(file->held_fd, argument) : EBADF;

	/* Another thread may be closing all descriptors. */
	for (int tries = 0; tries < MOST_TRIES && (error == EBADF || error == ESTALE); tries++) {
		int fd = gmon_kept_file_open(file, file->path);

		error = fd < 0 ? -fd : function(fd, argument);
		if (fd >= 0 && error != EBADF)
			GMON_SYSCALL(close, fd, 0, 0, 0);
	}
	return error;
}
