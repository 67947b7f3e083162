/* SPDX-License-Identifier: MIT */
/*
 * Finds the modules that the loader has just brought in together.  The constructors of one
 * may call the others, also from new threads, so all are patched before the first runs.
 * The caller holds the loader's lock, or runs before main.
 */
#ifndef GMON_RUN_ARRIVALS_H
#define GMON_RUN_ARRIVALS_H

#include <link.h>
#include <stdbool.h>

struct arrivals {
	const struct link_map *first; /* they go on to the end of the list; NULL for none */
	bool may_be_running; /* in another thread */
	bool are_late; /* the constructors of any library may have run */
};

struct arrivals arrivals_at_start(void);

/* From this module's _init.  There are none if an earlier call has returned them. */
struct arrivals arrivals_with(const struct link_map *module);

/* Whether constructors may have called the module already. */
bool arrivals_came_late(struct arrivals arrivals, const struct link_map *module);

#endif
