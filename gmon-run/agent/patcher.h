/* SPDX-License-Identifier: MIT */
/* Gets the plan for a module, and applies it. */
#ifndef GMON_RUN_PATCHER_H
#define GMON_RUN_PATCHER_H

#include <link.h>

#include "protocol.h"

/* No thread may be running the module's code.  On any failure it stays as it is. */
void patch_module(const struct link_map *module, uint64_t run_id);

#endif
