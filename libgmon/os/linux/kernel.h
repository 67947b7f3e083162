/* SPDX-License-Identifier: MIT */
/* Raw system calls, for code that must not enter libc.  All hook path. */
#ifndef GMON_OS_LINUX_KERNEL_H
#define GMON_OS_LINUX_KERNEL_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "arch.h"

#define GMON_SYSCALL(name, a, b, c, d)                                                             \
	gmon_syscall6(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)

/* Ignored by default, so a stray one never kills; SIGPROF stays the host's. */
#define GMON_SIGNAL SIGURG

/* The kernel's signal set. */
typedef uint64_t gmon_sigset;
#define GMON_SIGNAL_BIT(signal) ((gmon_sigset)1 << ((signal)-1))

/* For a call that may return an address. */
bool gmon_syscall_failed(long result);

#define GMON_NS_PER_SECOND 1000000000L

uint64_t gmon_nanoseconds(gmon_timespec time);
uint64_t gmon_clock_ns(clockid_t clock);

/* Differs at each call, also between processes of two hosts or containers. */
uint64_t gmon_unique_number(void);

/* Whether the 8 bytes there can be read. */
bool gmon_is_readable(uintptr_t address);

/* Whether the low half of the word there is the value's.  Another thread may be unmapping it. */
bool gmon_word_still_holds(uintptr_t address, uintptr_t value);
bool gmon_all_readable(uintptr_t start, size_t size);

/* The smallest of any CPU. */
enum { GMON_PAGE_SIZE = 4096 };

static inline size_t gmon_round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

/* Returns an address, or a negated error number. */
long gmon_map(void *start, size_t size, int rights, int flags, int fd, uint64_t offset);

/* Zeroed private pages, or NULL. */
void *gmon_pages_map(size_t size);
void gmon_pages_unmap(void *pages, size_t size);

/* The lowest address of a stack that has a guard below it, or NULL. */
void *gmon_stack_map(size_t size);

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
