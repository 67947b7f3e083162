/* SPDX-License-Identifier: MIT */
/*
 * Runs the host's handlers that have SA_ONSTACK.  The kernel delivers their signals on our
 * alternate stack, so it is given a handler of ours, which takes them to the right one.
 */
#ifndef GMON_OS_LINUX_HOST_HOST_HANDLERS_H
#define GMON_OS_LINUX_HOST_HOST_HANDLERS_H

#include "os/linux/kernel.h"

/*
 * Needs the control lock.  Changes an action that the kernel is about to get, if it has such a
 * handler.
 */
void gmon_host_handler_wrap(int signal, struct sigaction *action);

/* Turns an action that the kernel has into the host's. */
void gmon_host_handler_unwrap(int signal, struct sigaction *action);

/*
 * Go asks the kernel itself for a thread's alternate stack, and aborts unless handlers run
 * there.  So they are left on ours while its runtime is present.
 */
void gmon_host_handlers_stay(bool must_stay);

/*
 * Moves a signal to the host's stack, where its handler runs once ours returns.  Else ours calls
 * it.
 */
bool gmon_host_handler_move(const struct gmon_delivery *delivery);

#endif
