/* SPDX-License-Identifier: MIT */
/* The ways into the trace.  All hook path. */
#ifndef GMON_HOOKS_H
#define GMON_HOOKS_H

#include <stdint.h>

struct gmon_lane;

enum gmon_outcome { GMON_DONE, GMON_NOT_DONE, GMON_DONE_BUT_QUEUED };

/* For what the assembly has left to do.  The stack starts with the hook's return address. */
void gmon_trace_fentry(const uintptr_t *stack, enum gmon_outcome outcome,
		       const struct gmon_lane *held);
void gmon_trace_return(const uintptr_t *stack, enum gmon_outcome outcome,
		       const struct gmon_lane *held);

/* For patched code; see launch.h. */
void gmon_trace_detour_entry(const uintptr_t *slot, uintptr_t address);
void gmon_trace_detour_exit(const uintptr_t *slot, uintptr_t jump_target);

/* For the hooks of -finstrument-functions, with their callers' frame register. */
void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
		      uintptr_t frame);
void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack, uintptr_t frame);

/* The slot is that of the return address of the call that asks for it. */
void gmon_trace_add_mark(const char *text, uintptr_t slot);

/* Brings the calling thread's trace up to date, before it is written for the last time. */
void gmon_trace_settle(void);

void gmon_trace_end_thread(void);

#endif
