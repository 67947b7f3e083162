/* SPDX-License-Identifier: MIT */
/*
 * Sharing the sampling signal with the host, which reads back the action and
 * the mask that it set, and gets every signal that is not from our timers.
 *
 * A host that blocks all signals in a thread would stop its samples.  So while
 * the host has no handler for ours, its blocking is only recorded, and becomes
 * real when a signal meant for the host arrives.  A thread that really blocks
 * the signal has its timer muted, so that sigwait never returns one of ours.
 */
#ifndef GMON_HOST_SIGNAL_H
#define GMON_HOST_SIGNAL_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

typedef void gmon_signal_handler(int signal, siginfo_t *info, void *context);

/* Needs the lock.  Installs our handler for good; repeats do nothing. */
void gmon_host_signal_take(gmon_signal_handler *handler);
bool gmon_host_signal_taken(void);

/* For our handler: acts on a signal as the host asked. */
void gmon_host_signal_deliver(siginfo_t *info, ucontext_t *context);

/* As sigaction for the sampling signal, and as pthread_sigmask. */
int gmon_host_signal_action(const struct sigaction *action,
			    struct sigaction *previous);
int gmon_host_signal_mask(int how, const sigset_t *set, sigset_t *previous);

/* Whether the calling thread's blocking is only recorded. */
bool gmon_host_signal_masked(void);

/* Without the lock: takes over the mask that a thread started with. */
void gmon_host_signal_inherit(bool creator_masked);

#endif
