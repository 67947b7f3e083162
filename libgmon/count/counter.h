/* SPDX-License-Identifier: MIT */
/*
 * The collector that counts calls.  The hooks in arch/ count a call whose caller and callee have a
 * slot in the thread's table, and come here for any other.
 */
#ifndef GMON_COUNT_COUNTER_H
#define GMON_COUNT_COUNTER_H

#include "record/collector.h"

extern GMON_HIDDEN const struct gmon_collector gmon_counter;

/* The rest are hook path, for the assembly. */

/* Counts a call that has a slot, on the CPUs whose hooks leave that to C.  Fails if it has none. */
bool gmon_count_hit(uintptr_t caller, uintptr_t callee);

/* Counts a call that has no slot yet. */
void gmon_count_arc(uintptr_t caller, uintptr_t callee);

/* Counts any call, by one of the two above. */
void gmon_count_call(uintptr_t caller, uintptr_t callee);

#endif
