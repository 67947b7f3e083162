/* SPDX-License-Identifier: MIT */
/*
 * The lock around all that changes the profile's state or the host's signal actions.  Its holder
 * takes no signals and cannot be cancelled, so a signal handler may ask for it too.  Hooks and
 * samples never do.  They use the record lock, which is taken after this one.
 */
#ifndef GMON_OS_CONTROL_LOCK_H
#define GMON_OS_CONTROL_LOCK_H

#include <stdbool.h>

/* Fails where the state is another process's; see gmon_process_is_owner. */
bool gmon_control_lock(void);

/* Also puts errno back to what it was before the lock was taken. */
void gmon_control_unlock(void);

/* For the child of a fork, which lacks the thread that held the lock. */
void gmon_control_lock_reset(void);

#endif
