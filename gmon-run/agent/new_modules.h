/* SPDX-License-Identifier: MIT */
/*
 * Finds the modules that the loader has just brought in together.  The constructors of one
 * may call the others, also from new threads, so all are patched before the first runs.
 * The caller holds the loader's lock, or runs before main.
 */
#ifndef GMON_RUN_AGENT_NEW_MODULES_H
#define GMON_RUN_AGENT_NEW_MODULES_H

#include <link.h>
#include <stdbool.h>

struct new_modules {
	const struct link_map *first; /* the rest follow it in the loader's list; or NULL */
	bool may_be_running; /* another thread may be running their code already */
	bool are_late; /* the constructors of any library may have run */
};

struct new_modules new_modules_at_start(void);

/* Called from this module's _init.  Returns no modules if an earlier call has returned them. */
struct new_modules new_modules_with(const struct link_map *module);

/* Whether constructors may have called the module already. */
bool new_modules_came_late(struct new_modules modules, const struct link_map *module);

#endif
