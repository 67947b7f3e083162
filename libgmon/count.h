/* SPDX-License-Identifier: MIT */
/* Counting calls: the gates of all modules, and the hooks' slow path. */
#ifndef GMON_COUNT_H
#define GMON_COUNT_H

#include "gate.h"

/* Hook path; called from the assembly. */
void gmon_count_arc(uintptr_t caller, uintptr_t callee);

/* The rest need the lock. */
void gmon_count_attach(struct gmon_gate *gate);
void gmon_count_detach(struct gmon_gate *gate);
void gmon_count_enable(bool on);

/* Whether the run-time address is in code that counts calls. */
bool gmon_count_owns(uintptr_t address);

/* Calls that found no memory since this was last asked. */
uint64_t gmon_count_drain_lost(void);

#endif
