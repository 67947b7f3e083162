/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where functions start, by the unwind tables, which strip leaves alone. */
#ifndef SYMBOLS_CODE_UNWIND_H
#define SYMBOLS_CODE_UNWIND_H

#include "symbols/object.h"

/* It points into the object. */
struct unwind_table {
	const uint8_t *entries;
	size_t length, entry_size;
	uint64_t base;
	bool big_endian;
};

/* Empty if the object has no table of a kind that we know. */
struct unwind_table unwind_table_of(const struct object *object);

/* Linkers sort the table, so these rise unless it is damaged. */
uint64_t unwind_function_start(const struct unwind_table *table, size_t index);

#endif
