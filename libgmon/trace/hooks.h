/* SPDX-License-Identifier: MIT */
/* The ways into the trace that every CPU has.  All hook path. */
#ifndef GMON_TRACE_HOOKS_H
#define GMON_TRACE_HOOKS_H

#include <stdint.h>

/*
 * The hooks of -finstrument-functions jump here.  They add their stack pointer, where their own
 * return address is, and their caller's frame register.
 */
void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
		      uintptr_t frame);
void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack, uintptr_t frame);

/* The entry_sp is that of the program's call of gmon_trace_mark. */
void gmon_trace_add_mark(const char *text, uintptr_t entry_sp);

/* Brings the calling thread's trace up to date, before it is saved for the last time. */
void gmon_trace_flush_thread(void);

void gmon_trace_end_thread(void);

#endif
