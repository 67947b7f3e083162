/* SPDX-License-Identifier: MIT */
/* Works out all that a patch must know about the code of a module. */
#ifndef GMON_RUN_SCAN_SCAN_H
#define GMON_RUN_SCAN_SCAN_H

#include "base/patch_rules.h"
#include "scan/code_map.h"

/* Fills an empty map.  Returns why nothing in the file can be patched, or no reason. */
enum gmon_reason scan_module(struct code_map *map, const struct gmon_elf *file,
			     const struct patch_rules *rules);

#endif
