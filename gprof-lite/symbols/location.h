/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Divides the code as finely as a report needs: by function, line or inlined call. */
#ifndef SYMBOLS_LOCATION_H
#define SYMBOLS_LOCATION_H

#include "symbols/source.h"
#include "symbols/symtab.h"

struct locator {
	const struct symtab *symtab;
	const struct source *source;
	bool by_line;
	bool by_inlining; /* inlined code is a part of its own, within the function around it */
	/*
	 * Inlined code is a function of its own instead, with a symbol from symbols/inlined.h.  The
	 * code of a folded one belongs to the line that calls it.
	 */
	bool has_inlined_functions;
};

/* A stretch of code.  Unless it is by line, the position is its function's. */
struct location {
	uint64_t low, high;
	uint32_t symbol;
	uint32_t line; /* 0 if not known */
	const char *path; /* or NULL */
	const char *inlined; /* the function that the code is from, if not the symbol */
};

/* Finds the first location that ends after the address. */
bool location_from(const struct locator *locator, uint64_t address, struct location *location);

/* Finds the location of a call, as finely as the locator divides code.  Fails outside the code. */
bool location_of_call(const struct locator *locator, uint64_t return_address,
		      struct location *site);

/* The location at which the symbol starts. */
struct location location_of_symbol(const struct locator *locator, uint32_t symbol);

/*
 * One of the functions that an address is in.  The location of its address is its line.  An inlined
 * call has no instruction to stand for it, so it gets an address that no code has.
 */
struct level {
	uint32_t symbol;
	uint64_t address;
};

struct levels {
	struct level *items;
	size_t length, capacity;
};

/*
 * Lists the function that has the address, and then each that is inlined there in the one before.
 * The list is emptied first, and stays so outside the code.
 */
void location_levels(const struct locator *locator, uint64_t address, struct levels *levels);

/* Loops over the locations that have any of the addresses from start up to end. */
#define FOR_EACH_LOCATION(location, locator, start, end)                                           \
	for (struct location(location) = { .high = (start) };                                      \
	     (location).high < (end) && location_from(locator, (location).high, &(location)) &&    \
	     (location).low < (end);)

static inline const struct symbol *location_symbol(const struct locator *locator,
						   const struct location *location)
{
	return &locator->symtab->symbols.items[location->symbol];
}

static inline bool locator_divides_functions(const struct locator *locator)
{
	return locator->by_line || locator->by_inlining || locator->has_inlined_functions;
}

/* The same code, divided by line. */
static inline struct locator locator_by_line(struct locator locator)
{
	locator.by_line = true;
	locator.by_inlining = false;
	return locator;
}

#endif
