/* SPDX-License-Identifier: MIT */
/*
 * A patch site is a run of instructions that moves to a stub, and leaves a jump in its place.
 * Execution can enter it only at its start, and only its last instruction can be a call.
 *
 * A site that is too small for a long jump gets a short one.  That leads to a trampoline: a long
 * jump nearby, in padding or in bytes that another site has left over.
 */
#ifndef GMON_RUN_PLAN_PATCH_SITES_H
#define GMON_RUN_PLAN_PATCH_SITES_H

#include "common/format/uncounted.h"
#include "plan/exits.h"

struct patch_site {
	const struct instruction *first, *last;
	uint32_t end; /* with any padding that it uses */
	uint32_t trampoline; /* its address, or 0 if the site has a long jump itself */
};

/* The sites of one function.  The first is at its entry. */
struct patch_sites {
	struct patch_site *items;
	size_t length, capacity;
};

/*
 * Replaces the list with sites for the entry and for each exit, and marks their bytes as taken.
 * Returns no reason, or why there is no room; then nothing is taken.
 */
enum gmon_reason patch_sites_place(struct patch_sites *sites, struct code_map *map,
				   const struct function *function, const struct exits *exits);

/* Adds a site after each call for which call_may_end_unseen holds, where there is room. */
void patch_sites_add_returns(struct patch_sites *sites, struct code_map *map,
			     const struct function *function);

#endif
