/* SPDX-License-Identifier: MIT */
/* The kernel's own types and calls, for the files of os/linux/.  All hook path. */
#ifndef GMON_OS_LINUX_KERNEL_H
#define GMON_OS_LINUX_KERNEL_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#include "common/linux/signal_mask.h"
#include "common/linux/syscall.h"
#include "os/signals.h"

#if __SIZEOF_POINTER__ == 8
#include "os/linux/word64.h"
#else
#include "os/linux/word32.h"
#endif

/* The signal of samples.  It is ignored by default, so a stray one never kills. */
#define GMON_SIGNAL SIGURG

typedef void gmon_signal_handler(int signal, siginfo_t *info, void *context);

/* One call of a signal handler. */
struct gmon_delivery {
	gmon_signal_handler *handler;
	int signal;
	siginfo_t *info;
	ucontext_t *context;
	uintptr_t return_address; /* that the kernel gave */
	gmon_sigset mask;
};

uint64_t gmon_nanoseconds(gmon_timespec time);
uint64_t gmon_clock_ns(clockid_t clock);

struct gmon_usage {
	int64_t user_ns, system_ns;
	long sleeps, preemptions;
};

/* As getrusage, and not hook path.  All zero on failure. */
struct gmon_usage gmon_usage(int who);

/* As mmap, but it returns an address or a negated error number. */
long gmon_map(void *start, size_t size, int rights, int flags, int fd, uint64_t offset);

#endif
