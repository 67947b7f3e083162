/* SPDX-License-Identifier: MIT */
/* The C functions that the assembly of the counting hooks calls, from count/.  All hook path. */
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

#endif
