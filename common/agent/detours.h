/* SPDX-License-Identifier: MIT */
/*
 * Between the runtime and gmon-run's agent, which are installed together.  To count or trace a
 * function, the agent replaces a few of its instructions with a jump to a stub: a detour.  The stub
 * calls one of the hooks below, runs the instructions that were moved, and jumps back.
 */
#ifndef GMON_AGENT_DETOURS_H
#define GMON_AGENT_DETOURS_H

#include <stddef.h>
#include <stdint.h>

#include "common/format/uncounted.h"

/* From this offset in the stubs up to the next row's, the code stands for one moved instruction. */
struct gmon_detour_row {
	uint32_t offset;
	uint32_t origin; /* the instruction's link-time address, or 0 for the profiler's own code */
};

/* The stubs of one module.  A sample in them belongs to the instruction that was moved there. */
struct gmon_detours {
	struct gmon_detours *next;
	uintptr_t start;
	_Atomic size_t size; /* 0 while it is unused */
	uintptr_t bias; /* of the module */
	const struct gmon_detour_row *rows; /* in order, from offset 0 */
	size_t row_count;
};

/* Adds the stubs to the runtime's list, in which they stay for good. */
void gmon_detours_list(struct gmon_detours *detours);

/* Which code of one module is left uncounted, and why. */
struct gmon_uncounted {
	uintptr_t address, bias; /* the address is any one in the module */
	enum gmon_reason reason; /* for the whole module, or none */
	struct gmon_uncounted_range *ranges; /* in pages of their own from mmap, or NULL */
	size_t range_count;
};

/* The name is the loader's for the module.  The runtime owns the ranges from here on. */
void gmon_detour_report(const char *name, const struct gmon_uncounted *uncounted);

/* The hooks are in detour.S, and cannot be called from C.  Their argument is in %rax. */

/* At the start of a function that is counted, or traced.  They take its address plus 1. */
void gmon_detour_count(void);
void gmon_detour_enter(void);

/*
 * Before a return it takes 0.  Before a tail call it takes the target, or 1 if that is not known.
 */
void gmon_detour_leave(void);

/* At the place where a call returns.  It takes that address. */
void gmon_detour_returned(void);

/* Jumped to in place of a tail call: it calls the function in %r11, and then leaves as a return. */
void gmon_detour_tail_call(void);

#endif
