/* SPDX-License-Identifier: MIT */
/* The system's threads, each of which has a positive id. */
#ifndef GMON_OS_THREAD_H
#define GMON_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/format/record.h"

/* Hook path.  These are about the calling thread.  A failure leaves the name as it was. */
int gmon_thread_id(void);
bool gmon_thread_is_main(void);
bool gmon_thread_name(char name[GMON_THREAD_NAME_SIZE]);

/* The number by which the hooks find a thread-local variable in any thread. */
intptr_t gmon_thread_local_offset(const void *variable);

/* Has gmon_on_thread_end called when the calling thread ends, if that needs no allocation. */
void gmon_thread_watch_end(void);

/*
 * Hook path.  Whether the caller is not the thread of this id, whose thread-local storage it has,
 * and may be running at the same time as that one.  A raw clone can make such a task.
 */
bool gmon_thread_intrudes_on(int id);

/* Makes a call during which the calling thread cannot be cancelled. */
void gmon_thread_call_uncancelled(void (*function)(void *), void *argument);

/* Hook path.  Whether a thread of this process has run its last instruction. */
bool gmon_thread_has_ended(int id);

/* The name of any thread of this process.  Fails if it has ended. */
bool gmon_thread_name_of(int id, char name[GMON_THREAD_NAME_SIZE]);

/* The time for which a thread has been ready to run but had no CPU.  Fails if that is not known. */
bool gmon_thread_ready_ns(int id, uint64_t *ready_ns);

/* The same for the calling thread as it ends.  A very brief thread's time is left as it is. */
bool gmon_thread_final_ready_ns(int id, uint64_t *ready_ns);

/* Where libc calls the routines of threads, or 0.  A stack that reaches it is whole. */
extern GMON_HIDDEN _Atomic uintptr_t gmon_thread_root;

#endif
