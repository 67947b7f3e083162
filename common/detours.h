/* SPDX-License-Identifier: MIT */
/* The stubs that gmon-run has put into the process. */
#ifndef GMON_DETOURS_H
#define GMON_DETOURS_H

#include <stddef.h>
#include <stdint.h>

/* From an offset in the stubs on, they stand for one instruction of the module. */
struct gmon_detour_row {
	uint32_t offset;
	uint32_t origin; /* its link-time address, or 0 for the profiler's own code */
};

/* The stubs of one module, whose samples belong to the instructions that were moved there. */
struct gmon_detours {
	struct gmon_detours *next;
	uintptr_t start;
	_Atomic size_t size; /* 0 while it is unused */
	uintptr_t bias;
	const struct gmon_detour_row *rows; /* in order, from offset 0 */
	size_t row_count;
};

/* It stays listed for good. */
void gmon_detours_list(struct gmon_detours *detours);

/*
 * Not for C; see detour.S.  The first two take the function's address plus 1.  The last
 * takes 0 before a return, and before a tail call its target, or 1 if that is not known.
 */
void gmon_detour_count(void);
void gmon_detour_enter(void);
void gmon_detour_leave(void);

/* For the place where a call returns, which is its argument. */
void gmon_detour_returned(void);

/* Jumped to in place of a tail call: it calls the function in %r11, and then leaves as a return. */
void gmon_detour_relay(void);

#endif
