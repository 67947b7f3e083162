/* SPDX-License-Identifier: MIT */
/* The gates of all modules, which turn their hooks on and off. */
#ifndef GMON_RECORD_MODULE_HOOKS_H
#define GMON_RECORD_MODULE_HOOKS_H

#include "arch/hook_control.h"
#include "common/elf/image.h"

/* Whether the gates lead to the tables, and to the trace. */
extern GMON_HIDDEN _Atomic bool gmon_is_counting, gmon_is_tracing;

/* Whether the address is in the runtime's own hook path. */
struct gmon_range gmon_hook_path(void);

static inline bool gmon_is_hook_path(uintptr_t address)
{
	return gmon_range_has(gmon_hook_path(), address);
}

struct gmon_range gmon_hooks_code(const struct gmon_hook_control *gate);

/* Needs the lock.  Whether any gate is attached. */
bool gmon_hooks_any_attached(void);

/* The rest need the record lock. */
void gmon_hooks_attach(struct gmon_hook_control *gate);
void gmon_hooks_detach(struct gmon_hook_control *gate);
void gmon_hooks_count(bool on);

/* The hooks of -mfentry go on to these functions, which are NULL on a CPU that has none. */
void gmon_hooks_trace(bool on, void (*entry)(void), void (*exit)(void));

/* Those of the attached module that lies in the range, if there is one. */
bool gmon_hooks_find_code(struct gmon_range module, struct gmon_range *hooks);

#endif
