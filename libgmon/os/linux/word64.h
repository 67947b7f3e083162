/* SPDX-License-Identifier: MIT */
/* The kernel's interface on CPUs with 64-bit words, where libc's structures are its own. */
#ifndef GMON_OS_LINUX_WORD64_H
#define GMON_OS_LINUX_WORD64_H

#include "common/linux/syscall.h"
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

typedef struct timespec gmon_timespec;
typedef struct stat gmon_kernel_stat;

#define GMON_SYS_FCNTL SYS_fcntl
#define GMON_SYS_FSTAT SYS_fstat
#define GMON_SYS_FSTATAT SYS_newfstatat

GMON_INLINE long gmon_sys_mmap(long start, long size, long rights, long flags, long fd,
			       uint64_t offset)
{
	return gmon_syscall6(SYS_mmap, start, size, rights, flags, fd, (long)offset);
}

GMON_INLINE long gmon_sys_seek(long fd, uint64_t offset, long whence)
{
	return gmon_syscall6(SYS_lseek, fd, (long)offset, whence, 0, 0, 0);
}

GMON_INLINE long gmon_sys_truncate(long fd, uint64_t size)
{
	return gmon_syscall6(SYS_ftruncate, fd, (long)size, 0, 0, 0, 0);
}

#endif
