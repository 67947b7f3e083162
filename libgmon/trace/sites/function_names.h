/* SPDX-License-Identifier: MIT */
/* The names of a module's functions, from its file.  All of it needs the record lock. */
#ifndef GMON_TRACE_SITES_FUNCTION_NAMES_H
#define GMON_TRACE_SITES_FUNCTION_NAMES_H

#include "record/modules.h"

/* The module's names for the function that starts there: number 0, 1 and so on, up to NULL. */
const char *gmon_symbols_name(struct gmon_module *module, uintptr_t function, unsigned number);

/* The address of one of its functions, or 0.  The start may be 0. */
uintptr_t gmon_symbols_in_vdso(uintptr_t start, const char *name);

#endif
