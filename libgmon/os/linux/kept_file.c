/* SPDX-License-Identifier: MIT */
#include "os/kept_file.h"

#include <errno.h>
#include <sys/resource.h>

#include "common/linux/reopen.h"
#include "os/file.h"
#include "os/linux/raw_file.h"

int gmon_kept_file_create(struct gmon_kept_file *file, const char *path, bool is_read_only)
{
	int fd = gmon_file_open(path, O_RDWR | O_CREAT | O_EXCL, is_read_only ? 0444 : 0666);
	gmon_kernel_stat status = { 0 };

	if (fd >= 0)
		gmon_fstat(fd, &status);
	file->device = status.st_dev;
	file->inode = status.st_ino;
	file->mode = status.st_mode & (mode_t)~S_IFMT;
	return fd;
}

bool gmon_kept_file_is(const struct gmon_kept_file *file, int fd)
{
	gmon_kernel_stat status = { 0 };

	return gmon_fstat(fd, &status) && status.st_dev == file->device &&
	       status.st_ino == file->inode;
}

/* Passes on a descriptor or an error, but closes a descriptor of another file. */
static int keep_if_same(const struct gmon_kept_file *file, int fd)
{
	if (fd < 0 || gmon_kept_file_is(file, fd))
		return fd;
	gmon_file_close(fd);
	return -ESTALE;
}

static int open_same(const struct gmon_kept_file *file, const char *path, int access)
{
	return keep_if_same(file,
			    gmon_file_open(path, access | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, 0));
}

int gmon_kept_file_open(const struct gmon_kept_file *file, const char *path)
{
	int fd = open_same(file, path, O_RDWR);
	int reading_fd = fd == -EACCES ? open_same(file, path, O_RDONLY) : -1;

	if (reading_fd < 0)
		return fd;
	fd = keep_if_same(file, gmon_reopen_to_write(reading_fd, (mode_t)file->mode, path));
	gmon_file_close(reading_fd);
	return fd;
}

static bool is_held(const struct gmon_kept_file *file)
{
	return file->held_fd && gmon_kept_file_is(file, file->held_fd);
}

static bool hold(struct gmon_kept_file *file)
{
	/* A higher descriptor would make the kernel's table of them grow. */
	enum { MOST_DESCRIPTORS = 1024 };
	struct rlimit limit = { MOST_DESCRIPTORS, 0 };
	int fd = gmon_kept_file_open(file, file->path);

	file->held_fd = 0;
	if (fd < 0)
		return false;
	GMON_SYSCALL(prlimit64, 0, RLIMIT_NOFILE, 0, &limit);

	rlim_t count = limit.rlim_cur < MOST_DESCRIPTORS ? limit.rlim_cur : MOST_DESCRIPTORS;
	int high = gmon_file_control(fd, F_DUPFD_CLOEXEC, (long)(count - count / 16 - 1));

	gmon_file_close(fd);
	file->held_fd = high > 0 ? high : 0;
	return file->held_fd;
}

void gmon_kept_file_let_go(struct gmon_kept_file *file)
{
	if (is_held(file))
		gmon_file_close(file->held_fd);
	file->held_fd = 0;
}

static int use(const struct gmon_kept_file *file, bool is_open, gmon_file_user *function,
	       const void *argument)
{
	enum { MOST_TRIES = 16 };
	int error = is_open ? function(file->held_fd, argument) : EBADF;

	/* Another thread may be closing all descriptors. */
	for (int tries = 0; tries < MOST_TRIES && (error == EBADF || error == ESTALE); tries++) {
		int fd = gmon_kept_file_open(file, file->path);

		error = fd < 0 ? -fd : function(fd, argument);
		if (fd >= 0 && error != EBADF)
			gmon_file_close(fd);
	}
	return error;
}

int gmon_kept_file_use(const struct gmon_kept_file *file, gmon_file_user *function,
		       const void *argument)
{
	return use(file, is_held(file), function, argument);
}

int gmon_kept_file_use_and_hold(struct gmon_kept_file *file, gmon_file_user *function,
				const void *argument)
{
	return use(file, is_held(file) || hold(file), function, argument);
}
