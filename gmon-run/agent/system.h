/* SPDX-License-Identifier: MIT */
/*
 * The agent's calls of the kernel.  It does not use libc's, as the program may replace those with
 * functions of its own, and has not started yet.
 */
#ifndef GMON_RUN_AGENT_SYSTEM_H
#define GMON_RUN_AGENT_SYSTEM_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#include "common/linux/syscall.h"

enum { PAGE_BYTES = 4096 };

static inline size_t round_to_pages(size_t size)
{
	return (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

/* Returns zeroed pages, or NULL.  An address other than 0 asks for them there, if that is free. */
static inline void *pages_map(uintptr_t address, size_t size)
{
	long flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED_NOREPLACE : 0);
	long result = gmon_syscall6(SYS_mmap, (long)address, (long)size, PROT_READ | PROT_WRITE,
				    flags, -1, 0);

	return gmon_syscall_failed(result) ? NULL : (void *)result;
}

static inline void pages_unmap(void *pages, size_t size)
{
	GMON_SYSCALL(munmap, pages, size, 0, 0);
}

static inline bool pages_protect(uintptr_t start, size_t size, int protection)
{
	return !GMON_SYSCALL(mprotect, start - start % PAGE_BYTES, size + start % PAGE_BYTES,
			     protection, 0);
}

/* The kernel compares a futex's word before it moves the waiters, of which this asks for none. */
static inline bool pages_are_readable(uintptr_t start, size_t size)
{
	enum { FUTEX_CMP_REQUEUE_PRIVATE = 132 };
	int unused = 0;

	for (uintptr_t page = start - start % PAGE_BYTES; page < start + size; page += PAGE_BYTES) {
		long result = gmon_syscall6(SYS_futex, (long)page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
					    (long)&unused, 0);

		if (result && result != -EAGAIN)
			return false;
	}
	return true;
}

#endif
