/* SPDX-License-Identifier: MIT */
/*
 * The lock around the record's structure: its chunks, its modules and its file.  Hooks and samples
 * take it when they need memory, so it may be asked for at any instruction of the host.  Its holder
 * therefore takes no signals, counts and traces no calls, and waits for no other lock.  A holder
 * may take it again.
 */
#ifndef GMON_RECORD_RECORD_LOCK_H
#define GMON_RECORD_RECORD_LOCK_H

#include <stdbool.h>

#include "common/annotate.h"

/*
 * Hook path.  Calls a signal-safe function with the lock held, on a stack of the runtime's, and
 * keeps errno and all vector registers.  Fails where the record is another process's; see
 * gmon_process_is_owner.
 */
bool gmon_with_record_lock(void (*function)(void *), void *argument);

/* Hook path.  Whether the calling thread holds it. */
bool gmon_record_lock_is_held(void);

/* For the child of a fork: frees the lock, and turns the hooks away from the parent's table. */
void gmon_record_lock_reset(void);

/*
 * Hook path, with signals blocked.  Between these, the collectors take the calling thread's work
 * for the runtime's.  Holding the lock implies that.
 */
void gmon_enter_runtime(void);
void gmon_leave_runtime(void);

/*
 * Hook path, from the CPU's folder.  Calls the function on another stack, whose end is aligned
 * to 64 bytes and starts as zeros, and keeps every register in which a hook may find an argument.
 */
GMON_HIDDEN void gmon_call_on_stack(void (*function)(void *), void *argument, void *stack_end);

#endif
