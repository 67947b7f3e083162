/* SPDX-License-Identifier: MIT */
/*
 * A perf event on one thread's task clock.  It fires between the kernel's ticks, but only in
 * user code, so it needs no privilege and interrupts no system call.  A page of it is mapped,
 * which keeps it alive without any of the host's descriptors.  Fork and exec both drop that.
 */
#ifndef GMON_OS_LINUX_SAMPLING_PERF_CLOCK_H
#define GMON_OS_LINUX_SAMPLING_PERF_CLOCK_H

#include "common/settings/variables.h"
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero is no event. */
struct gmon_perf_clock {
	long period_ns;
	void *_Atomic page;
	_Atomic int fd_plus_one; /* the descriptor that it had, which its signals still carry */
	int64_t in_charge_from_ns; /* on the thread's CPU clock */
};

/* Takes the setting of GMON_CLOCK, which says whether events may be asked for. */
void gmon_perf_clocks_choose(enum gmon_clock_choice wanted);

/* Opens an event for a thread, with a period a little below this one.  A failure leaves no page. */
void gmon_perf_clock_open(struct gmon_perf_clock *clock, int tid, long period_ns);

/* The thread takes over the event that was opened for it.  Signals must be blocked. */
void gmon_perf_clock_adopt(struct gmon_perf_clock *own, struct gmon_perf_clock *opened,
			   long period_ns);

/* Whether the event stands for user time when the thread's CPU clock reads this. */
bool gmon_perf_clock_is_in_charge(const struct gmon_perf_clock *clock, int64_t cpu_ns);

/* Whether the system allows no events at all, as far as has been found out. */
bool gmon_perf_clocks_are_refused(void);

/* Hook path.  Any thread may close an event. */
void gmon_perf_clock_close(struct gmon_perf_clock *clock);

bool gmon_perf_clock_sent(const struct gmon_perf_clock *clock, const siginfo_t *info);

/* For the child of a fork. */
void gmon_perf_clocks_forget(void);

#endif
