/* SPDX-License-Identifier: MIT */
/* Counting calls: the gates of all modules, and the hooks' slow path. */
#ifndef GMON_COUNT_H
#define GMON_COUNT_H

#include "gate.h"
#include "image.h"

/* Hook path, for the assembly.  The first fails where the second is needed; the last does both. */
bool gmon_count_hit(uintptr_t caller, uintptr_t callee);
void gmon_count_arc(uintptr_t caller, uintptr_t callee);
void gmon_count_call(uintptr_t caller, uintptr_t callee);

/* Whether the gates lead to the trace. */
extern GMON_HIDDEN _Atomic bool gmon_is_tracing;

/* Whether the address is in the runtime's own hook path. */
bool gmon_count_owns(uintptr_t address);

/* Needs the lock.  Whether any gate is attached. */
bool gmon_count_has_modules(void);

/* The rest need the latch. */
void gmon_count_attach(struct gmon_gate *gate);
void gmon_count_detach(struct gmon_gate *gate);
void gmon_count_enable(bool on);
void gmon_count_trace(bool on);

/* Those of the attached module that lies in the range, if there is one. */
bool gmon_count_find_hooks(struct gmon_range module, struct gmon_range *hooks);

#endif
