/* SPDX-License-Identifier: MIT */
/* The ways into the trace.  All hook path. */
#ifndef GMON_HOOKS_H
#define GMON_HOOKS_H

#include "arch.h"

enum gmon_outcome { GMON_DONE, GMON_NOT_DONE, GMON_DONE_BUT_QUEUED };

/*
 * A call's slot is the word below its caller's stack pointer.  Where a call pushes its return
 * address, that is there; on other CPUs only some functions keep it there.
 */
#define gmon_return_slot() ((uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t))

/* 0 if it may be elsewhere. */
GMON_INLINE uintptr_t gmon_return_at(uintptr_t slot)
{
	return GMON_CALL_PUSHES > 0 ? *(const uintptr_t *)slot : 0;
}

/* For the hooks of -finstrument-functions, with their own slot and their callers' frame register.
 */
void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
		      uintptr_t frame);
void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack, uintptr_t frame);

/* The slot is that of the return address of the call that asks for it. */
void gmon_trace_add_mark(const char *text, uintptr_t slot);

/* Brings the calling thread's trace up to date, before it is written for the last time. */
void gmon_trace_settle(void);

void gmon_trace_end_thread(void);

#endif
