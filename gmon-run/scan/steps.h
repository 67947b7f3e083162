/* SPDX-License-Identifier: MIT */
/* The steps of scan_module, in order.  Each is in a file of its own. */
#ifndef GMON_RUN_SCAN_STEPS_H
#define GMON_RUN_SCAN_STEPS_H

#include "base/patch_rules.h"
#include "scan/code_map.h"

void scan_functions(struct code_map *map, const struct patch_rules *rules);
void scan_instructions(struct code_map *map);
void scan_hidden_targets(struct code_map *map);
void scan_imports(struct code_map *map);
void scan_classify(struct code_map *map);

#endif
