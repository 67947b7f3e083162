/* SPDX-License-Identifier: MIT */
/*
 * Gets the plans for modules, and applies them.  On any failure a module stays as it is.
 * The runtime is told of all code that is left uncounted.
 */
#ifndef GMON_RUN_PATCHER_H
#define GMON_RUN_PATCHER_H

#include <link.h>

#include "base/protocol.h"

/* Patches the program, and the libraries that were loaded with it. */
void patch_first_modules(uint64_t run_id);

/* Called from the _init of a later module.  Patches it, and those that were loaded with it. */
void patch_modules_with(const struct link_map *module, uint64_t run_id);

#endif
