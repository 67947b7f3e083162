/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Sorts items by numbers that are worked out once.  Not qsort, whose calls for
 * each comparison and copy would take a sixth of the time of a large report.
 */
#ifndef BASE_KEYS_H
#define BASE_KEYS_H

#include <stdint.h>

#include "base/memory.h"

/* The first part that differs decides, or else the item's place in memory. */
struct key {
	uint64_t parts[3];
	void *item;
};

/* All zero is empty. */
struct keys {
	struct key *items;
	size_t length, capacity;
};

void keys_sort(struct keys *keys);
void keys_fini(struct keys *keys);

#endif
