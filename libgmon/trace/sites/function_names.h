/* SPDX-License-Identifier: MIT */
/* The names of a module's functions, from its file.  All of it needs the record lock. */
#ifndef GMON_TRACE_SITES_FUNCTION_NAMES_H
#define GMON_TRACE_SITES_FUNCTION_NAMES_H

#include "record/modules.h"

/* A function may have several names.  Ask for number 0, 1 and so on, until this returns NULL. */
const char *gmon_function_name(struct gmon_module *module, uintptr_t function, unsigned number);

#endif
