/* SPDX-License-Identifier: MIT */
#include "os/file.h"

int gmon_file_open(const char *path, int flags, mode_t mode)
{
	return (int)GMON_SYSCALL(openat, AT_FDCWD, path, flags | O_LARGEFILE | O_CLOEXEC, mode);
}

int gmon_file_close(int fd)
{
	return (int)GMON_SYSCALL(close, fd, 0, 0, 0);
}

int gmon_file_control(int fd, int command, long argument)
{
	return (int)gmon_syscall6(GMON_SYS_FCNTL, fd, command, argument, 0, 0, 0);
}

int gmon_file_rename(const char *from, const char *to)
{
	return (int)GMON_SYSCALL(renameat, AT_FDCWD, from, AT_FDCWD, to);
}

void gmon_file_remove(const char *path)
{
	GMON_SYSCALL(unlinkat, AT_FDCWD, path, 0, 0);
}

bool gmon_file_read_at(int fd, uint64_t offset, void *bytes, size_t size)
{
	return gmon_sys_seek(fd, offset, SEEK_SET) >= 0 &&
	       GMON_SYSCALL(read, fd, bytes, size, 0) == (long)size;
}

bool gmon_stat(const char *path, int flags, gmon_file_status *status)
{
	return !gmon_syscall6(GMON_SYS_FSTATAT, AT_FDCWD, (long)path, (long)status, flags, 0, 0);
}

bool gmon_fstat(int fd, gmon_file_status *status)
{
	return !gmon_syscall6(GMON_SYS_FSTAT, fd, (long)status, 0, 0, 0, 0);
}
