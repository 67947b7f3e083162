/* SPDX-License-Identifier: MIT */
/* Writes the x86-64 code that stands in for windows; see protocol.h and detour.S. */
#ifndef GMON_RUN_STUBS_H
#define GMON_RUN_STUBS_H

#include "plan/windows.h"
#include "protocol.h"

/* All zero is empty. */
struct stubs {
	ARRAY(uint8_t) code;
	ARRAY(struct plan_segment) segments;
	ARRAY(struct gmon_detour_row) rows;
	ARRAY(plan_fixup) fixups;
	ARRAY(struct plan_patch) patches;
	bool moves_calls;
};

/* The exits are NULL for a function that is only counted. */
void stubs_add(struct stubs *stubs, const struct survey *survey, const struct function *function,
	       const struct windows *windows, const struct exits *exits);

/* Returns the header of a plan that has no uncounted ranges. */
struct plan_header stubs_finish(struct stubs *stubs, const struct survey *survey);

/* The plan's body. */
void stubs_write(const struct stubs *stubs, FILE *out);
void stubs_fini(struct stubs *stubs);

#endif
