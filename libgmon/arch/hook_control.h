/* SPDX-License-Identifier: MIT */
/*
 * The startup object puts a copy of the hooks in each module, where a call to them is direct and so
 * cheapest.  Each copy has this block of words, by which the library turns it on and off.
 *
 * Programs carry this layout, the hash and the slots of record/arc_table.h for good; the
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
	_Atomic intptr_t tls_offset; /* from the thread pointer to gmon_hook_table; 0 if off */
	void (*miss)(void); /* for a call that is not in the table */
	struct gmon_hook_control *next;
	uintptr_t hooks_start, hooks_end;
	/* The first is 0 unless calls are traced; the second is set before it, for good. */
	void (*_Atomic trace_entry)(void), (*_Atomic trace_exit)(void);
};

/* For the startup object.  They return whether it is to open, and to close, the profile. */
bool gmon_module_attach(struct gmon_hook_control *control);
bool gmon_module_detach(struct gmon_hook_control *control);

#endif
