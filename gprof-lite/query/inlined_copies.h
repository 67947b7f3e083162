/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An inlined call passes no hook, so a function that was never called may have run all the same.
 * Only the debug information can tell, and it must have been read with the places of functions.
 */
#ifndef QUERY_INLINED_COPIES_H
#define QUERY_INLINED_COPIES_H

#include "query/hooks.h"
#include "symbols/symbol_set.h"

/* Adds each function that has not run by itself, but is inlined in one that may have. */
void inlined_copies_find(struct symbol_set *functions, const struct costs *costs,
			 const struct hooks *hooks);

/* Keeps such functions off the costs' list of unused ones, with a note. */
void inlined_copies_leave_out(struct costs *costs, struct notes *notes);

#endif
