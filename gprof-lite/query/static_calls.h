/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the direct calls that the code has, whether or not they ran. */
#ifndef QUERY_STATIC_CALLS_H
#define QUERY_STATIC_CALLS_H

#include "base/notes.h"
#include "symbols/symtab.h"

/* Each has a return address, the start of a function and a count of 0. */
struct static_calls {
	struct arc *items;
	size_t length, capacity;
};

void static_calls_find(struct static_calls *calls, const struct symtab *symtab,
		       struct notes *notes);
void static_calls_fini(struct static_calls *calls);

#endif
