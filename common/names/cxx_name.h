/* SPDX-License-Identifier: MIT */
/*
 * Spells the name in a C++ symbol as libiberty does, less template arguments, parameters, ABI
 * tags, modules and anonymous namespaces.
 */
#ifndef GMON_NAMES_CXX_NAME_H
#define GMON_NAMES_CXX_NAME_H

#include "common/names/name_text.h"

/* The encoding is what follows _Z. */
void gmon_cxx_name_of(struct gmon_source_name *name, const char *encoding);

#endif
