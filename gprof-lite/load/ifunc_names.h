/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * libc chooses one of many variants of memcpy when it is loaded.  Their own names say less, if they
 * are known at all.  The stub through which a stack entered a variant has the public name.
 */
#ifndef LOAD_IFUNC_NAMES_H
#define LOAD_IFUNC_NAMES_H

#include "base/strings.h"
#include "model/profile.h"

/* Changes the names in the symbol table, which is the profile's.  The strings keep new ones. */
void ifunc_names_assign(struct symtab *symtab, const struct profile *profile,
			struct strings *strings);

#endif
