/* SPDX-License-Identifier: MIT */
/*
 * A function's name as its source has it, without parameters or template
 * arguments.  A real demangler needs malloc and a library beside libc.
 */
#ifndef GMON_SOURCE_NAME_H
#define GMON_SOURCE_NAME_H

enum { GMON_SOURCE_NAME_SIZE = 512 };

/* As in geo::Mesh::refine.  Operators and lambdas get only their scopes, with :: at the end. */
void gmon_source_name(char name[GMON_SOURCE_NAME_SIZE], const char *symbol);

#endif
