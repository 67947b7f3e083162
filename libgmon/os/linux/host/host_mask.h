/* SPDX-License-Identifier: MIT */
/*
 * Shares the sampling signal's place in a thread's mask with the host, which
 * reads back what it set.
 *
 * A host that blocks all signals in a thread would stop its samples.  So while
 * the host has no handler for ours, its blocking is only recorded, and becomes
 * real when a signal meant for the host arrives.  With a handler it is real at
 * once, since sigsuspend, sigreturn and siglongjmp change masks unseen.
 *
 * A thread that really blocks the signal has its timer muted, so that sigwait
 * never returns one of ours.
 */
#ifndef GMON_OS_LINUX_HOST_HOST_MASK_H
#define GMON_OS_LINUX_HOST_HOST_MASK_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* All of these are about the calling thread, and are used without the control lock. */

/* Wraps a call of next, libc's sigprocmask or pthread_sigmask, and returns as that does. */
int gmon_host_mask_change(__typeof__(sigprocmask) *next, int how, const sigset_t *set,
			  sigset_t *previous);

/* Whether the host blocks the signal only as far as it can tell. */
bool gmon_host_mask_is_recorded(void);

/* For our handler: makes the blocking real, and leaves the signal pending. */
void gmon_host_mask_defer(siginfo_t *info, ucontext_t *context);

/* Makes the blocking real if the host now has a handler. */
void gmon_host_mask_review(void);

/* Takes over the mask that a thread started with. */
void gmon_host_mask_inherit(bool creator_recorded);

#endif
