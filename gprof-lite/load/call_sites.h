/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the call that an arc stands for.  Other runtimes round its return
 * address down, to what may be another line or another function.
 */
#ifndef LOAD_CALL_SITES_H
#define LOAD_CALL_SITES_H

#include "input/classic_file.h"
#include "symbols/symtab.h"

/* The first and the last return address that fit the arc equally well.  Mostly they are one. */
struct call_site {
	uint64_t first, last;
};

/* How many addresses the profile may have rounded to one; 0 if it is exact. */
uint64_t call_site_window(const struct classic_file *file, const struct object *object);

struct call_site call_site_find(const struct symtab *symtab, const struct arc *arc,
				uint64_t window);

#endif
