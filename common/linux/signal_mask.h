/* SPDX-License-Identifier: MIT */
/* Blocks signals by raw system calls, for the runtime and for gmon-run's agent. */
#ifndef GMON_LINUX_SIGNAL_MASK_H
#define GMON_LINUX_SIGNAL_MASK_H

#include <signal.h>
#include <stdint.h>

#include "common/linux/syscall.h"

/* The bit of a signal in the kernel's own kind of set. */
#define GMON_SIGNAL_BIT(signal) ((uint64_t)1 << ((signal)-1))

/* Blocks all the calling thread's signals that can wait, and returns the mask to restore. */
GMON_INLINE uint64_t gmon_mask_block_all(void)
{
	/* A fault that is blocked kills, where the host's handler might have dealt with it. */
	uint64_t blocked = ~(GMON_SIGNAL_BIT(SIGSEGV) | GMON_SIGNAL_BIT(SIGBUS) |
			     GMON_SIGNAL_BIT(SIGSYS) | GMON_SIGNAL_BIT(SIGTRAP));
	uint64_t previous = 0;

	GMON_SYSCALL(rt_sigprocmask, SIG_BLOCK, &blocked, &previous, sizeof(blocked));
	return previous;
}

GMON_INLINE void gmon_mask_restore(uint64_t mask)
{
	GMON_SYSCALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof(mask));
}

#endif
