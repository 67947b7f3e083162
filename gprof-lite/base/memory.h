/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Allocation and ownership.  libiberty's allocators end the program with a
 * message when memory runs out, so nothing here returns NULL.
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "config.h"

#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#define HAVE_DECL_STRVERSCMP 0 /* libiberty has it, for the systems that do not */
#include LIBIBERTY_HEADER

#include "common/array.h"

/* Names, paths or patterns.  It owns its array, but not the strings.  All zero is empty. */
struct string_list {
	const char **items;
	size_t length, capacity;
};

/*
 * A binary search.  The test uses the variable named middle, and holds for all positions before
 * some place in the range from low up to high.  Both low and high end as that place.
 */
#define BISECT(low, high, middle, test)                                                            \
	do {                                                                                       \
		while ((low) < (high)) {                                                           \
			const __typeof__(low)(middle) = (low) + ((high) - (low)) / 2;              \
                                                                                                   \
			if (test)                                                                  \
				(low) = (middle) + 1;                                              \
			else                                                                       \
				(high) = (middle);                                                 \
		}                                                                                  \
	} while (0)

/*
 * Keeps large arrays in one heap of huge pages.  Faults and misses in the page
 * tables would take a fifth of the time of a large report.
 */
void memory_init(void);

#endif
