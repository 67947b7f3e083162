/* SPDX-License-Identifier: MIT */
/* Raw system calls, for code that must not enter libc.  All hook path. */
#ifndef GMON_KERNEL_H
#define GMON_KERNEL_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#include "arch.h"

#define GMON_SYSCALL(name, a, b, c, d)                                                             \
	gmon_syscall6(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)

/* Ignored by default, so a stray one never kills; SIGPROF stays the host's. */
#define GMON_SIGNAL SIGURG

/* The kernel's signal set. */
typedef uint64_t gmon_sigset;
#define GMON_SIGNAL_BIT(signal) ((gmon_sigset)1 << ((signal)-1))

/* Zeroed private pages, or NULL. */
void *gmon_pages_map(size_t size);
void gmon_pages_unmap(void *pages, size_t size);

/* Blocks all that can wait, and returns the mask to restore. */
gmon_sigset gmon_signals_block(void);
void gmon_signals_restore(gmon_sigset mask);

/* Declares that the runtime's state belongs to the calling process. */
void gmon_process_claim(void);
int gmon_process_id(void);

/*
 * False in a child of vfork, _Fork or clone.  The state that such a child sees
 * is its parent's, and the timer ids in it may name the child's own timers.
 */
bool gmon_process_is_owner(void);

#endif
