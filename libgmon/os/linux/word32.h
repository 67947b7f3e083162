/* SPDX-License-Identifier: MIT */
/*
 * The kernel's interface on little-endian CPUs with 32-bit words.  libc's structures
 * differ from it once time_t has 64 bits.  These calls are the ones that old kernels have too.
 */
#ifndef GMON_OS_LINUX_WORD32_H
#define GMON_OS_LINUX_WORD32_H

#include "common/linux/syscall.h"
#include <stdint.h>

/* Without a sign, the seconds last until 2106. */
typedef struct {
	unsigned long tv_sec;
	long tv_nsec;
} gmon_timespec;

/* The kernel's struct stat64. */
typedef struct {
	uint64_t st_dev;
	uint32_t padding, short_inode, st_mode, st_nlink, st_uid, st_gid;
	uint64_t st_rdev;
	uint32_t more_padding;
	int64_t st_size;
	uint32_t st_blksize;
	uint64_t st_blocks;
	gmon_timespec st_atim, st_mtim, st_ctim;
	uint64_t st_ino;
} gmon_kernel_stat;

#define GMON_SYS_FCNTL SYS_fcntl64
#define GMON_SYS_FSTAT SYS_fstat64
#define GMON_SYS_FSTATAT SYS_fstatat64

GMON_INLINE long gmon_sys_mmap(long start, long size, long rights, long flags, long fd,
			       uint64_t offset)
{
	enum { OFFSET_UNIT = 4096 };

	return gmon_syscall6(SYS_mmap2, start, size, rights, flags, fd,
			     (long)(offset / OFFSET_UNIT));
}

GMON_INLINE long gmon_sys_seek(long fd, uint64_t offset, long whence)
{
	uint64_t reached;

	return gmon_syscall6(SYS__llseek, fd, (long)(offset >> 32), (long)offset, (long)&reached,
			     whence, 0);
}

/* Where a 64-bit number is aligned in memory, its pair of registers is too. */
GMON_INLINE long gmon_sys_truncate(long fd, uint64_t size)
{
	long low = (long)size, high = (long)(size >> 32);

	return _Alignof(uint64_t) == 8 ? gmon_syscall6(SYS_ftruncate64, fd, 0, low, high, 0, 0) :
					 gmon_syscall6(SYS_ftruncate64, fd, low, high, 0, 0, 0);
}

#endif
