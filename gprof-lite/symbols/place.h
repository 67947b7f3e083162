/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Divides the code as finely as a report needs: by function, line or inlined call. */
#ifndef SYMBOLS_PLACE_H
#define SYMBOLS_PLACE_H

#include "symbols/source.h"
#include "symbols/symtab.h"

struct locator {
	const struct symtab *symtab;
	const struct source *source;
	bool by_line, by_inlining;
};

/* A stretch of code.  Unless it is by line, the position is its function's. */
struct place {
	uint64_t low, high;
	uint32_t symbol;
	uint32_t line; /* 0 if not known */
	const char *path; /* or NULL */
	const char *inlined; /* the function that the code is from, if not the symbol */
};

/* Finds the first place that ends after the address. */
bool place_from(const struct locator *locator, uint64_t address, struct place *place);

/* No finer than the function unless the locator divides those.  Fails outside the code. */
bool place_of_call(const struct locator *locator, uint64_t return_address, struct place *site);

/* Where the symbol starts. */
struct place place_of_symbol(const struct locator *locator, uint32_t symbol);

/* Those that have any of the addresses from start up to end. */
#define FOR_EACH_PLACE(place, locator, start, end)                                                 \
	for (struct place(place) = { .high = (start) };                                            \
	     (place).high < (end) && place_from(locator, (place).high, &(place)) &&                \
	     (place).low < (end);)

static inline const struct symbol *place_symbol(const struct locator *locator,
						const struct place *place)
{
	return &locator->symtab->symbols.items[place->symbol];
}

static inline bool locator_divides_functions(const struct locator *locator)
{
	return locator->by_line || locator->by_inlining;
}

#endif
