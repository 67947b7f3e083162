/* SPDX-License-Identifier: MIT */
/*
 * The lock around the record's structure: its chunks, modules and file.  Hooks
 * and the sampler take it when they need memory, so its holder takes no signals,
 * counts and traces no calls, and waits for no other lock.  Its system calls are raw,
 * since the host may have an open or a close with a lock in it.  A holder may
 * take the record lock again.
 */
#ifndef GMON_RECORD_RECORD_LOCK_H
#define GMON_RECORD_RECORD_LOCK_H

#include <stdbool.h>

#include "common/annotate.h"

/*
 * Hook path.  Calls a signal-safe function with the record lock held, on a stack of
 * our own, and keeps errno and all vector registers.  Fails where the record is
 * another process's; see gmon_process_is_owner.
 */
bool gmon_with_record_lock(void (*function)(void *), void *argument);

/*
 * Hook path, from the CPU's folder.  Calls the function on another stack, whose end is aligned
 * to 64 bytes and starts as zeros, and keeps every register in which a hook may find an argument.
 */
GMON_HIDDEN void gmon_call_on_stack(void (*function)(void *), void *argument, void *stack_end);

/* Hook path.  By the calling thread. */
bool gmon_record_lock_is_held(void);

/* For the child of a fork, which lacks the thread that held it. */
void gmon_record_lock_reset(void);

#endif
