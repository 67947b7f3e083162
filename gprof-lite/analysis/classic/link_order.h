/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Orders for the linker that put code near the code that it calls most. */
#ifndef ANALYSIS_CLASSIC_LINK_ORDER_H
#define ANALYSIS_CLASSIC_LINK_ORDER_H

#include "base/notes.h"
#include "query/costs.h"
#include "symbols/nm.h"

/* The names belong to the symbol table, or to the map. */
struct link_order {
	const char **items;
	size_t length, capacity;
};

void link_order_of_functions(struct link_order *order, const struct costs *costs);
void link_order_of_files(struct link_order *order, const struct costs *costs,
			 const struct nm_listing *map, struct notes *notes);
void link_order_fini(struct link_order *order);

#endif
