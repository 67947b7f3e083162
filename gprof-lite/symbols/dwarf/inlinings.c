/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which function the code at each address was inlined from. */
#include "symbols/dwarf/reader.h"

#include <inttypes.h>

#include "base/counter.h"

/* A function that was inlined, and the names that it can go by. */
struct origin {
	const char *name;
	const char *long_name; /* with its position, unless the linker's name says it all */
	struct source_place definition;
};

static const char *read_text(struct dwarf_reader *reader, Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));

	return text ? strings_keep(&reader->source->strings, text) : NULL;
}

static struct origin describe(struct dwarf_reader *reader, Dwarf_Die *function, bool with_place)
{
	const char *linked = read_text(reader, function, DW_AT_linkage_name);

	if (!linked)
		linked = read_text(reader, function, DW_AT_MIPS_linkage_name);

	const char *name = linked ? linked : read_text(reader, function, DW_AT_name);
	struct origin origin = { .name = name, .long_name = name };

	if (name && (with_place || !linked))
		origin.definition = dwarf_definition_of(reader, function);
	if (!linked && origin.definition.path) {
		AUTO(pointer)
		char *text = text_format("%s {%s:%" PRIu32 "}", name,
					 lbasename(origin.definition.path), origin.definition.line);

		origin.long_name = strings_keep(&reader->source->strings, text);
	}
	return origin;
}

/*
 * For each inlined call; the caller frees the list.  GCC gives the functions of
 * one unit no linker names, so those that share a name get their positions.
 */
static struct origin *describe_all(struct dwarf_reader *reader, bool with_places)
{
	size_t count = reader->inlinings.length;
	struct origin *origins = XCNEWVEC(struct origin, count);
	AUTO(counter) struct counter first_calls = { 0 }, long_names = { 0 }, meanings = { 0 };

	for (size_t i = 0; i < count; i++) {
		Dwarf_Die function = reader->inlinings.items[i].entry;
		Dwarf_Attribute attribute;

		dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &attribute),
				  &function);

		uint64_t *first = counter_count(&first_calls, counter_key_of(function.addr));

		origins[i] = *first ? origins[*first - 1] :
				      describe(reader, &function, with_places);
		*first = i + 1;
		if (!(*counter_count(&long_names, counter_key_of(origins[i].long_name)))++)
			(*counter_count(&meanings, counter_key_of(origins[i].name)))++;
	}
	for (size_t i = 0; i < count; i++)
		if (*counter_count(&meanings, counter_key_of(origins[i].name)) > 1)
			origins[i].name = origins[i].long_name;
	return origins;
}

/* Ends the calls, from this one outward, that end by the address.  Returns the one left open. */
static size_t close_calls(struct source *source, size_t open, uint64_t address)
{
	const struct inlined_call *calls = source->inlined_calls.items;

	while (open && calls[open - 1].high <= address) {
		uint64_t end = calls[open - 1].high;

		open = calls[open - 1].outer;
		source_add_inlining(source, (struct source_inlining){
						    end, open ? calls[open - 1].function : NULL });
	}
	return open;
}

/* Lists the inlined calls, and gives each address the innermost of them. */
void dwarf_add_inlinings(struct dwarf_reader *reader, bool with_places)
{
	struct source *source = reader->source;
	AUTO(pointer) struct origin *origins = describe_all(reader, with_places);
	size_t open = 0; /* the position of the innermost call so far, plus 1 */

	FOR_EACH (range, reader->inlinings) {
		struct inlined_call *calls = source->inlined_calls.items;
		const struct origin *origin = &origins[range - reader->inlinings.items];
		struct inlined_call call = { range->low, range->high, origin->name,
					     close_calls(source, open, range->low),
					     .definition = origin->definition };

		if (with_places)
			call.site = dwarf_site_of(reader, &range->entry);
		/* A call must not reach beyond those that it is in, whatever the compiler says. */
		for (size_t i = call.outer; i && calls[i - 1].high < call.high;
		     i = calls[i - 1].outer)
			calls[i - 1].high = call.high;
		ARRAY_PUSH(source->inlined_calls) = call;
		open = source->inlined_calls.length;
		source_add_inlining(source, (struct source_inlining){ call.low, call.function });
	}
	close_calls(source, open, UINT64_MAX);
}
