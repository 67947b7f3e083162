/* SPDX-License-Identifier: MIT */
/* The gates of all modules, which turn their hooks on and off. */
#ifndef GMON_GATES_H
#define GMON_GATES_H

#include "common/elf/image.h"
#include "gate.h"

/* Whether the gates lead to the tables, and to the trace. */
extern GMON_HIDDEN _Atomic bool gmon_is_counting, gmon_is_tracing;

/* Whether the address is in the runtime's own hook path. */
bool gmon_is_hook_path(uintptr_t address);

struct gmon_range gmon_gates_hooks_of(const struct gmon_gate *gate);

/* Needs the lock.  Whether any gate is attached. */
bool gmon_gates_have_modules(void);

/* The rest need the latch. */
void gmon_gates_attach(struct gmon_gate *gate);
void gmon_gates_detach(struct gmon_gate *gate);
void gmon_gates_count(bool on);
void gmon_gates_trace(bool on);

/* Those of the attached module that lies in the range, if there is one. */
bool gmon_gates_find_hooks(struct gmon_range module, struct gmon_range *hooks);

#endif
