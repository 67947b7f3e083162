/* SPDX-License-Identifier: MIT */
/* Turns the hooks of all modules on and off, through the control block that each copy has. */
#ifndef GMON_RECORD_MODULE_HOOKS_H
#define GMON_RECORD_MODULE_HOOKS_H

#include "arch/hook_control.h"
#include "common/range.h"

/* Whether the hooks are on for counting, and for tracing. */
extern GMON_HIDDEN _Atomic bool gmon_is_counting, gmon_is_tracing;

/* Where the code of the runtime's own hook path lies. */
struct gmon_range gmon_hook_path_code(void);

static inline bool gmon_is_hook_path(uintptr_t address)
{
	return gmon_range_has(gmon_hook_path_code(), address);
}

/* Where a module's copy of the hooks lies. */
struct gmon_range gmon_hooks_code(const struct gmon_hook_control *control);

/* The rest need the record lock. */
void gmon_hooks_attach(struct gmon_hook_control *control);
void gmon_hooks_detach(struct gmon_hook_control *control);
bool gmon_hooks_any_attached(void);

void gmon_hooks_count(bool on);

/* The hooks of -mfentry go on to these functions, which are NULL on a CPU that has none. */
void gmon_hooks_trace(bool on, void (*entry)(void), void (*exit)(void));

/* Finds the hooks of the attached module that lies in the range, if there is one. */
bool gmon_hooks_find_code(struct gmon_range module, struct gmon_range *hooks);

#endif
