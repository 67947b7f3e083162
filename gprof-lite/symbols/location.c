/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/location.h"

/*
 * Of items that each start with an address, finds the last that is not after the given one, or
 * NULL.  Narrows the location to the stretch for which that holds.
 */
static const void *narrow(struct location *location, uint64_t address, const void *items,
			  size_t count, size_t item_size)
{
	const uint64_t *last = NULL;
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const uint64_t *start = (const void *)((const char *)items + middle * item_size);

		if (*start <= address) {
			last = start;
			low = middle + 1;
		} else {
			location->high = *start < location->high ? *start : location->high;
			high = middle;
		}
	}
	if (last && *last > location->low)
		location->low = *last;
	return last;
}

#define NARROW(location, address, array)                                                           \
	narrow(location, address, (array).items, (array).length, sizeof(*(array).items))

static struct location locate(const struct locator *locator, const struct span *span,
			      uint64_t address)
{
	const struct source *source = locator->source;
	const struct symbol *symbol = span_symbol(locator->symtab, span);
	struct location location = { .low = span->low, .high = span->high, .symbol = span->symbol };
	struct location unused = location;

	if (symbol->kind == SYMBOL_GAP || symbol->kind == SYMBOL_STUB ||
	    symbol->kind == SYMBOL_MODULE)
		return location;

	const struct source_line *line = locator->by_line ?
						 NARROW(&location, address, source->lines) :
						 NARROW(&unused, symbol->address, source->lines);
	const struct source_inlining *inlining =
		locator_divides_functions(locator) ? NARROW(&location, address, source->inlinings) :
						     NULL;

	if (line) {
		location.path = line->path;
		location.line = line->line;
	}
	if (inlining)
		location.inlined = inlining->function;
	return location;
}

bool location_from(const struct locator *locator, uint64_t address, struct location *location)
{
	const struct symtab *symtab = locator->symtab;
	size_t index = symtab_seek(symtab, address);

	if (index == symtab->spans.length)
		return false;

	const struct span *span = &symtab->spans.items[index];

	*location = locate(locator, span, address > span->low ? address : span->low);
	return true;
}

struct location location_of_symbol(const struct locator *locator, uint32_t symbol)
{
	const struct symbol *found = &locator->symtab->symbols.items[symbol];
	struct location location = { .symbol = symbol };

	if (found->kind != SYMBOL_PLACEHOLDER)
		location_from(locator, found->address, &location);
	location.inlined = NULL;
	return location;
}

bool location_of_call(const struct locator *locator, uint64_t return_address, struct location *site)
{
	const struct span *span = symtab_find(locator->symtab, return_address - 1);

	if (!span)
		return false;
	*site = (struct location){ .symbol = span->symbol };
	return !locator_divides_functions(locator) ||
	       location_from(locator, return_address - 1, site);
}
