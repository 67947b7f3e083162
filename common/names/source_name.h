/* SPDX-License-Identifier: MIT */
/*
 * A function's name as its source has it, without parameters or template
 * arguments.  A real demangler needs malloc and a library beside libc.
 */
#ifndef GMON_NAMES_SOURCE_NAME_H
#define GMON_NAMES_SOURCE_NAME_H

#include "common/names/name_text.h"

/*
 * As in geo::Mesh::refine, Mesh::operator+= and main::{lambda#1}::operator().  Clones and thunks
 * have the name of their function.  It takes under 5 KB of stack, whatever the symbol.
 */
void gmon_source_name_of(struct gmon_source_name *name, const char *symbol);

#endif
