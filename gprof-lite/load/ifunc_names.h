/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * libc chooses one of many variants of memcpy, whose own names say less, if they
 * are known at all.  The stub through which a stack entered one has the public name.
 */
#ifndef LOAD_IFUNC_NAMES_H
#define LOAD_IFUNC_NAMES_H

#include "load/record_match.h"

/* Changes the names in the symbol table. */
void variants_name(struct runs *runs);

#endif
