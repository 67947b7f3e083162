/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/kept_names.h"

static int by_address(const void *left, const void *right)
{
	const struct raw_symbol *a = left, *b = right;

	ORDER_BY(a->address, b->address);
	return strcmp(a->name, b->name);
}

/* The size of a function that had none in its file is only a bound. */
static void end_each_at_next(struct raw_symbols *symbols)
{
	size_t next = 0;

	ARRAY_SORT(*symbols, by_address);
	FOR_EACH (symbol, *symbols) {
		while (next < symbols->length && symbols->items[next].address <= symbol->address)
			next++;
		if (next < symbols->length &&
		    symbol->size > symbols->items[next].address - symbol->address)
			symbol->size = symbols->items[next].address - symbol->address;
	}
}

struct object kept_names_as_object(const struct mapping *mapping, const struct kept_names *names,
				   struct target target)
{
	struct object object = {
		.path = mapping->path,
		.size = mapping->file_size,
		.modified_ns = mapping->file_time_ns,
		.build_id = mapping->build_id,
		.build_id_size = mapping->build_id_size,
		.target = target,
		.may_move = true,
		.is_stripped = names->has_only_exports,
		.image_start = mapping->low,
	};
	ARRAY_PUSH(object.sections) = (struct section){ "code", mapping->low,
							mapping->low + mapping->size,
							.is_code = true };
	FOR_EACH (symbol, *names)
		ARRAY_PUSH(object.defined) = *symbol;
	end_each_at_next(&object.defined);
	return object;
}
