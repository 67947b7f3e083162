/* SPDX-License-Identifier: MIT */
/*
 * What the code of a system must report to the runtime.  control.c defines these, and they are
 * the only calls that go up from os/.  They may come before any constructor has run.
 */
#ifndef GMON_OS_EVENTS_H
#define GMON_OS_EVENTS_H

#include <stdbool.h>

/*
 * The calling thread has started, or is about to start another.  Returns whether it is profiled.
 * Call it only where gmon_process_is_owner holds.
 */
bool gmon_on_thread(void);

/* The calling thread is ending; see gmon_thread_watch_end.  It may still run the host's code. */
void gmon_on_thread_end(void);

/* The host has closed a library.  The caller keeps the loader from changing until this returns. */
void gmon_on_library_closed(void);

/* Signal-safe.  The caller, which may be a child of vfork, is about to end by _exit. */
void gmon_on_sudden_exit(void);

/* In the child of a fork, once the state of os/ itself has been reset. */
void gmon_on_fork_child(void);

#endif
