/* SPDX-License-Identifier: MIT */
/* The functions of other modules for which a stub may turn a tail call into a call. */
#ifndef GMON_RUN_SCAN_IMPORTS_H
#define GMON_RUN_SCAN_IMPORTS_H

#include "scan/code_map.h"

/* The address of the pointer by which the jump reaches such a function, or 0. */
uint32_t callable_import_of(const struct code_map *map, const struct instruction *jump);

#endif
