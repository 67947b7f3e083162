/* SPDX-License-Identifier: MIT */
/* Writes the stubs: the x86-64 code that stands in for patch sites; see protocol.h and detour.S. */
#ifndef GMON_RUN_STUBS_H
#define GMON_RUN_STUBS_H

#include "base/protocol.h"
#include "plan/patch_sites.h"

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
void stubs_add(struct stubs *stubs, const struct code_map *map, const struct function *function,
	       const struct patch_sites *sites, const struct exits *exits);

/* Returns the header of a plan that has no uncounted ranges. */
struct plan_header stubs_finish(struct stubs *stubs, const struct code_map *map);

/* Writes the plan's body. */
void stubs_write(const struct stubs *stubs, FILE *out);
void stubs_fini(struct stubs *stubs);

#endif
