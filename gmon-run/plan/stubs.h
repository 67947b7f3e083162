/* SPDX-License-Identifier: MIT */
/* Writes the x86-64 code that stands in for windows; see protocol.h and detour.S. */
#ifndef GMON_RUN_STUBS_H
#define GMON_RUN_STUBS_H

#include "plan/windows.h"
#include "protocol.h"

/* All zero is empty. */
struct stubs {
	ARRAY(uint8_t) code;
	ARRAY(struct gmon_detour_row) rows;
	ARRAY(plan_fixup) fixups;
	ARRAY(struct plan_patch) patches;
	bool moves_calls;
};

/* The exits are NULL for a function that is only counted. */
void stubs_add(struct stubs *stubs, const struct survey *survey, const struct function *function,
	       const struct windows *windows, const struct exits *exits);

/* As the agent reads them.  It writes nothing if there are none. */
void stubs_write(struct stubs *stubs, const struct survey *survey, FILE *out);
void stubs_fini(struct stubs *stubs);

#endif
