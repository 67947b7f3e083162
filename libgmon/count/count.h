/* SPDX-License-Identifier: MIT */
/* Counting calls: the hooks' slow path. */
#ifndef GMON_COUNT_COUNT_H
#define GMON_COUNT_COUNT_H

#include <stdbool.h>
#include <stdint.h>

/* Hook path, for the assembly.  The first fails where the second is needed; the last does both. */
bool gmon_count_hit(uintptr_t caller, uintptr_t callee);
void gmon_count_arc(uintptr_t caller, uintptr_t callee);
void gmon_count_call(uintptr_t caller, uintptr_t callee);

#endif
