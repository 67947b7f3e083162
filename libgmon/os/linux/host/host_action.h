/* SPDX-License-Identifier: MIT */
/*
 * Shares the sampling signal's action with the host, which reads back what it
 * set and gets every signal that is not from our timers.
 */
#ifndef GMON_OS_LINUX_HOST_HOST_ACTION_H
#define GMON_OS_LINUX_HOST_HOST_ACTION_H

#include "os/linux/kernel.h"

/* Needs the control lock.  Installs our handler for good; repeats do nothing. */
void gmon_host_action_take(gmon_signal_handler *handler);

/*
 * Whether we handle the signal and the host does not.  Only then can the signal
 * stay open where the host blocked it.
 */
bool gmon_host_action_is_idle(void);

/* For our handler: acts on a signal as the host asked. */
void gmon_host_action_run(siginfo_t *info, ucontext_t *context);

/* As sigaction, for any signal. */
int gmon_host_action_change(int signal, const struct sigaction *action, struct sigaction *previous);

#endif
