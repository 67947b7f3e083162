/* SPDX-License-Identifier: MIT */
/*
 * A perf event on one thread's task clock, which fires between the kernel's
 * ticks, but never in a system call.  A page of it is mapped, which keeps it
 * alive without any of the host's descriptors.  Fork and exec both drop that.
 */
#ifndef GMON_PRECISE_H
#define GMON_PRECISE_H

#include <signal.h>
#include <stdbool.h>

/* All zero is none. */
struct gmon_precise {
	void *_Atomic page;
	_Atomic int fd_plus_one; /* the number that it had, which its signals still carry */
};

/* For the calling thread. */
bool gmon_precise_open(struct gmon_precise *precise, long period_ns);

/* Whether the system allows none at all, as far as has been found out. */
bool gmon_precise_is_refused(void);

/* Hook path.  From any thread. */
void gmon_precise_close(struct gmon_precise *precise);

bool gmon_precise_sent(const struct gmon_precise *precise, const siginfo_t *info);

/* For the child of a fork. */
void gmon_precise_forget(void);

#endif
