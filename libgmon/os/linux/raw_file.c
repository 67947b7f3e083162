/* SPDX-License-Identifier: MIT */
#include "os/linux/raw_file.h"

int gmon_file_open(const char *path, int flags, mode_t mode)
{
	return (int)GMON_SYSCALL(openat, AT_FDCWD, path, flags | O_LARGEFILE | O_CLOEXEC, mode);
}

int gmon_file_control(int fd, int command, long argument)
{
	return (int)gmon_syscall6(GMON_SYS_FCNTL, fd, command, argument, 0, 0, 0);
}

bool gmon_stat(const char *path, int flags, gmon_kernel_stat *status)
{
	return !gmon_syscall6(GMON_SYS_FSTATAT, AT_FDCWD, (long)path, (long)status, flags, 0, 0);
}

bool gmon_fstat(int fd, gmon_kernel_stat *status)
{
	return !gmon_syscall6(GMON_SYS_FSTAT, fd, (long)status, 0, 0, 0, 0);
}

long gmon_file_read_start(const char *path, char *text, size_t size)
{
	int fd = gmon_file_open(path, O_RDONLY, 0);

	if (fd < 0)
		return fd;

	long length = GMON_SYSCALL(read, fd, text, size, 0);

	GMON_SYSCALL(close, fd, 0, 0, 0);
	return length;
}
