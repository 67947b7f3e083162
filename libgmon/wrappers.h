/* SPDX-License-Identifier: MIT */
/* Thin wrappers of libc functions, which keep sampling out of the host's way. */
#ifndef GMON_WRAPPERS_H
#define GMON_WRAPPERS_H

/*
 * Brings the calling thread into the profile, as pthread_create does for the
 * threads that it starts.  Using it also pulls the wrappers into a static link.
 */
void gmon_wrappers_join_thread(void);

#endif
