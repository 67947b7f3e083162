/* SPDX-License-Identifier: MIT */
/* Thin wrappers of libc functions, which keep sampling out of the host's way. */
#ifndef GMON_OS_LINUX_WRAPPERS_H
#define GMON_OS_LINUX_WRAPPERS_H

struct sigaction;

/*
 * Brings the calling thread into the profile, as pthread_create does for the
 * threads that it starts.  Using it also pulls the wrappers into a static link.
 */
void gmon_wrappers_join_thread(void);

/* What the wrapper of sigaction does in the first copy of the runtime. */
int gmon_wrappers_change_action(int number, const struct sigaction *action,
				struct sigaction *previous);

#endif
