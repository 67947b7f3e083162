/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/location.h"

#include "symbols/inlined.h"

/* The address of an inlined call is this plus its position.  No CPU runs code up there. */
#define FIRST_CALL_ADDRESS (UINT64_C(1) << 62)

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

static bool has_source(const struct symbol *symbol)
{
	return symbol->kind != SYMBOL_GAP && symbol->kind != SYMBOL_STUB &&
	       symbol->kind != SYMBOL_MODULE && symbol->kind != SYMBOL_PLACEHOLDER;
}

static struct location locate(const struct locator *locator, const struct span *span,
			      uint64_t address)
{
	const struct source *source = locator->source;
	const struct symbol *symbol = span_symbol(locator->symtab, span);
	struct location location = { .low = span->low, .high = span->high, .symbol = span->symbol };
	struct location unused = location;

	if (!has_source(symbol))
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
	if (inlining && !locator->has_inlined_functions)
		location.inlined = inlining->function;
	return location;
}

static void set_place(struct location *location, struct source_place place)
{
	location->path = place.path;
	location->line = place.line;
}

static struct source_place definition_of(const struct locator *locator, uint32_t id)
{
	const struct symbol *symbol = &locator->symtab->symbols.items[id];

	if (symbol->kind == SYMBOL_INLINED)
		return inlined_symbol_call(locator->source, locator->symtab, id)->definition;
	return has_source(symbol) ? source_definition_at(locator->source, symbol->address) :
				    (struct source_place){ 0 };
}

/*
 * Gives a location inside the call, which may be NULL, to the innermost function that is not
 * folded.  Returns whether that is further out.
 */
static bool find_function(const struct locator *locator, const struct inlined_call *call,
			  struct location *location)
{
	const struct symbol *symbols = locator->symtab->symbols.items;
	bool has_moved = false;

	for (; call && (!call->symbol || symbols[call->symbol].is_folded);
	     call = source_outer_call(locator->source, call)) {
		set_place(location, call->site);
		has_moved = true;
	}
	if (call)
		location->symbol = call->symbol;
	if (!locator->by_line)
		set_place(location, definition_of(locator, location->symbol));
	return has_moved;
}

/* Returns false if the line is in a file that is not the user's, though the function is. */
static bool locate_function(const struct locator *locator, const struct span *span,
			    uint64_t address, struct location *location)
{
	*location = locate(locator, span, address);
	if (find_function(locator, source_inlined_call_at(locator->source, address), location) ||
	    !locator->by_line || location_symbol(locator, location)->is_folded)
		return true;

	struct location unused = *location;
	const struct source_line *line = NARROW(&unused, address, locator->source->lines);

	return !line || !line->is_folded;
}

/*
 * A compiler may leave a header's line in force for a few instructions after the inlined call that
 * it is from.  Those go with the function's line before them, or else with its definition.
 */
static struct location locate_own_line(const struct locator *locator, const struct span *span,
				       uint64_t address)
{
	enum { MOST_STEPS_BACK = 16 };
	struct location location, before;

	if (locate_function(locator, span, address, &location))
		return location;
	set_place(&location, definition_of(locator, location.symbol));
	before = location;
	for (int i = 0; i < MOST_STEPS_BACK && before.low > span->low; i++)
		if (locate_function(locator, span, before.low - 1, &before) &&
		    before.symbol == location.symbol) {
			set_place(&location, (struct source_place){ before.path, before.line });
			break;
		}
	return location;
}

static bool locate_inlined_call(const struct locator *locator, uint64_t address,
				struct location *location)
{
	if (!locator->has_inlined_functions ||
	    address - FIRST_CALL_ADDRESS >= locator->source->inlined_calls.length)
		return false;

	const struct inlined_call *call =
		&locator->source->inlined_calls.items[address - FIRST_CALL_ADDRESS];

	*location =
		(struct location){ .low = call->low,
				   .high = call->high,
				   .symbol = symtab_symbol_before(locator->symtab, call->low + 1) };
	set_place(location, call->site);
	find_function(locator, source_outer_call(locator->source, call), location);
	return true;
}

bool location_from(const struct locator *locator, uint64_t address, struct location *location)
{
	if (locate_inlined_call(locator, address, location))
		return true;

	const struct symtab *symtab = locator->symtab;
	size_t index = symtab_seek(symtab, address);

	if (index == symtab->spans.length)
		return false;

	const struct span *span = &symtab->spans.items[index];

	if (address < span->low)
		address = span->low;
	*location = locator->has_inlined_functions ? locate_own_line(locator, span, address) :
						     locate(locator, span, address);
	return true;
}

struct location location_of_symbol(const struct locator *locator, uint32_t symbol)
{
	const struct symbol *found = &locator->symtab->symbols.items[symbol];
	struct location location = { .symbol = symbol };

	if (found->kind != SYMBOL_PLACEHOLDER)
		location_from(locator, found->address, &location);
	location.inlined = NULL;
	/* Its first instruction may well be another function's. */
	if (locator->has_inlined_functions &&
	    source_inlined_call_at(locator->source, found->address)) {
		location.symbol = symbol;
		set_place(&location, definition_of(locator, symbol));
	}
	return location;
}

bool location_of_call(const struct locator *locator, uint64_t return_address, struct location *site)
{
	const struct span *span = symtab_find(locator->symtab, return_address - 1);

	if (!span)
		return locate_inlined_call(locator, return_address - 1, site);
	*site = (struct location){ .symbol = span->symbol };
	return !locator_divides_functions(locator) ||
	       location_from(locator, return_address - 1, site);
}

void location_levels(const struct locator *locator, uint64_t address, struct levels *levels)
{
	const struct source *source = locator->source;
	const struct span *span = symtab_find(locator->symtab, address);

	levels->length = 0;
	if (!span)
		return;
	for (const struct inlined_call *call = locator->has_inlined_functions ?
						       source_inlined_call_at(source, address) :
						       NULL;
	     call; call = source_outer_call(source, call)) {
		if (call->symbol)
			ARRAY_PUSH(*levels) = (struct level){ call->symbol, address };
		address = FIRST_CALL_ADDRESS + (uint64_t)(call - source->inlined_calls.items);
	}
	ARRAY_PUSH(*levels) = (struct level){ span->symbol, address };
	for (struct level *a = levels->items, *b = &ARRAY_LAST(*levels); a < b; a++, b--) {
		struct level outer = *b;

		*b = *a;
		*a = outer;
	}
}
