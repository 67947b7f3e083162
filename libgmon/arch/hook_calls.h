/* SPDX-License-Identifier: MIT */
/* The C functions that each CPU's hooks may call, from count/ and trace/.  All hook path. */
#ifndef GMON_ARCH_HOOK_CALLS_H
#define GMON_ARCH_HOOK_CALLS_H

#include <stdbool.h>
#include <stdint.h>

/* Counts a call that has a slot, on the CPUs whose hooks leave that to C.  Fails if it has none. */
bool gmon_count_hit(uintptr_t caller, uintptr_t callee);

/* Counts a call that has no slot yet. */
void gmon_count_arc(uintptr_t caller, uintptr_t callee);

/* Counts any call, by one of the two above. */
void gmon_count_call(uintptr_t caller, uintptr_t callee);

/* The same where the compiler may or may not have passed the caller; see count/risc_caller.c. */
void gmon_count_passed(uintptr_t caller, uintptr_t callee, uintptr_t frame);

/*
 * The hooks of -finstrument-functions jump here.  They add their stack pointer, where their own
 * return address is, and their caller's frame register.
 */
void gmon_trace_enter(uintptr_t function, uintptr_t caller, const uintptr_t *stack,
		      uintptr_t frame);
void gmon_trace_exit(uintptr_t function, uintptr_t caller, const uintptr_t *stack, uintptr_t frame);

#endif
