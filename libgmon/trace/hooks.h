/* SPDX-License-Identifier: MIT */
/* The ways into the trace that every CPU has.  All hook path. */
#ifndef GMON_TRACE_HOOKS_H
#define GMON_TRACE_HOOKS_H

#include <stdint.h>

/* The entry_sp is that of the program's call of gmon_trace_mark. */
void gmon_trace_add_mark(const char *text, uintptr_t entry_sp);

/* Brings the calling thread's trace up to date, before it is saved for the last time. */
void gmon_trace_flush_thread(void);

void gmon_trace_end_thread(void);

#endif
