/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/place.h"

/*
 * Of items that each start with an address, finds the last that is not after
 * the given one, or NULL.  Narrows the place to the stretch for which that
 * holds.
 */
static const void *narrow(struct place *place, uint64_t address, const void *items, size_t count,
			  size_t item_size)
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
			place->high = *start < place->high ? *start : place->high;
			high = middle;
		}
	}
	if (last && *last > place->low)
		place->low = *last;
	return last;
}

#define NARROW(place, address, array)                                                              \
	narrow(place, address, (array).items, (array).length, sizeof(*(array).items))

static struct place locate(const struct locator *locator, const struct span *span, uint64_t address)
{
	const struct source *source = locator->source;
	const struct symbol *symbol = span_symbol(locator->symtab, span);
	struct place place = { .low = span->low, .high = span->high, .symbol = span->symbol };
	struct place unused = place;

	if (symbol->kind == SYMBOL_GAP || symbol->kind == SYMBOL_STUB ||
	    symbol->kind == SYMBOL_MODULE)
		return place;

	const struct source_line *line = locator->by_line ?
						 NARROW(&place, address, source->lines) :
						 NARROW(&unused, symbol->address, source->lines);
	const struct source_inlining *inlining =
		locator_divides_functions(locator) ? NARROW(&place, address, source->inlinings) :
						     NULL;

	if (line) {
		place.path = line->path;
		place.line = line->line;
	}
	if (inlining)
		place.inlined = inlining->function;
	return place;
}

bool place_from(const struct locator *locator, uint64_t address, struct place *place)
{
	const struct symtab *symtab = locator->symtab;
	size_t index = symtab_seek(symtab, address);

	if (index == symtab->spans.length)
		return false;

	const struct span *span = &symtab->spans.items[index];

	*place = locate(locator, span, address > span->low ? address : span->low);
	return true;
}

struct place place_of_symbol(const struct locator *locator, uint32_t symbol)
{
	const struct symbol *found = &locator->symtab->symbols.items[symbol];
	struct place place = { .symbol = symbol };

	if (found->kind != SYMBOL_PLACEHOLDER)
		place_from(locator, found->address, &place);
	place.inlined = NULL;
	return place;
}

bool place_of_call(const struct locator *locator, uint64_t return_address, struct place *site)
{
	const struct span *span = symtab_find(locator->symtab, return_address - 1);

	if (!span)
		return false;
	*site = (struct place){ .symbol = span->symbol };
	return !locator_divides_functions(locator) || place_from(locator, return_address - 1, site);
}
