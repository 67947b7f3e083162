/* SPDX-License-Identifier: MIT */
/*
 * The contract between the library and the copy of the hooks that the startup
 * object puts in each module, where a call to them is direct and so cheapest.
 *
 * Programs carry this layout, the hash and the slots of table.h for good; the
 * symbol version of gmon_module_attach says which.  A library that changes them
 * can serve older programs by aiming tls_offset at a table that always misses.
 */
#ifndef GMON_ARCH_HOOK_CONTROL_H
#define GMON_ARCH_HOOK_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"

/* All zero until attached, so a hook is harmless before relocation and TLS. */
struct gmon_hook_control {
	_Atomic intptr_t tls_offset; /* from the thread pointer to the table pointer; 0 if closed */
	void (*miss)(void);
	struct gmon_hook_control *next;
	uintptr_t hooks_start, hooks_end;
	/* The first is 0 unless calls are traced; the second is set before it, for good. */
	void (*_Atomic trace_entry)(void), (*_Atomic trace_exit)(void);
};

/* These return whether the module is to open, and to close, the profile. */
bool gmon_module_attach(struct gmon_hook_control *gate);
bool gmon_module_detach(struct gmon_hook_control *gate);

#endif
