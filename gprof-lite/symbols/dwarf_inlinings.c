/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which function the code at each address was inlined from. */
#include "symbols/dwarf_reader.h"

#include "base/counter.h"

/* A function that was inlined, and the names that it can go by. */
struct origin {
	const char *name;
	const char *long_name; /* with its position, unless the linker's name says it all */
};

static const char *read_text(struct dwarf_reader *reader, Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	const char *text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));

	return text ? strings_keep(&reader->source->strings, text) : NULL;
}

/* A lambda's function has no position, but the function or type around it has. */
static const char *add_position(struct dwarf_reader *reader, Dwarf_Die *function, const char *name)
{
	Dwarf_Die declaration = *function, *place = function;
	AUTO(pointer) Dwarf_Die *scopes = NULL;
	Dwarf_Attribute attribute;
	int line = 0;

	if (dwarf_decl_line(function, &line)) {
		dwarf_formref_die(dwarf_attr(function, DW_AT_specification, &attribute),
				  &declaration);
		for (int i = 1, count = dwarf_getscopes_die(&declaration, &scopes);
		     i < count && !line; i++)
			if (!dwarf_decl_line(&scopes[i], &line))
				place = &scopes[i];
	}

	const char *path = line ? dwarf_declaring_file(reader, place) : NULL;
	AUTO(pointer)
	char *text = path ? text_format("%s {%s:%d}", name, lbasename(path), line) : NULL;

	return text ? strings_keep(&reader->source->strings, text) : name;
}

static struct origin describe(struct dwarf_reader *reader, Dwarf_Die *function)
{
	const char *name = read_text(reader, function, DW_AT_linkage_name);

	if (!name)
		name = read_text(reader, function, DW_AT_MIPS_linkage_name);
	if (name)
		return (struct origin){ name, name };
	name = read_text(reader, function, DW_AT_name);
	return (struct origin){ name, name ? add_position(reader, function, name) : NULL };
}

/*
 * For each inlined call; the caller frees the list.  GCC gives the functions of
 * one unit no linker names, so those that share a name get their positions.
 */
static const char **name_all(struct dwarf_reader *reader)
{
	size_t count = reader->inlinings.length;
	const char **names = XNEWVEC(const char *, count);
	AUTO(pointer) struct origin *origins = XCNEWVEC(struct origin, count);
	AUTO(counter) struct counter first_calls = { 0 }, long_names = { 0 }, meanings = { 0 };

	for (size_t i = 0; i < count; i++) {
		Dwarf_Die function = reader->inlinings.items[i].entry;
		Dwarf_Attribute attribute;

		dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &attribute),
				  &function);

		uint64_t *first = counter_count(&first_calls, counter_key_of(function.addr));

		origins[i] = *first ? origins[*first - 1] : describe(reader, &function);
		*first = i + 1;
		if (!(*counter_count(&long_names, counter_key_of(origins[i].long_name)))++)
			(*counter_count(&meanings, counter_key_of(origins[i].name)))++;
	}
	for (size_t i = 0; i < count; i++)
		names[i] = *counter_count(&meanings, counter_key_of(origins[i].name)) > 1 ?
				   origins[i].long_name :
				   origins[i].name;
	return names;
}

struct open_call {
	uint64_t high;
	const char *function;
};

struct open_calls {
	struct open_call *items;
	size_t length, capacity;
};

static void close_calls(struct source *source, struct open_calls *open, uint64_t address)
{
	while (open->length && ARRAY_LAST(*open).high <= address) {
		uint64_t end = open->items[--open->length].high;

		source_add_inlining(source, (struct source_inlining){
						    end, open->length ? ARRAY_LAST(*open).function :
									NULL });
	}
}

/* Inlined calls nest, and each address is to have the innermost. */
void dwarf_add_inlinings(struct dwarf_reader *reader)
{
	struct open_calls open = { 0 };
	AUTO(pointer) const char **names = name_all(reader);

	FOR_EACH (range, reader->inlinings) {
		struct open_call call = { range->high, names[range - reader->inlinings.items] };

		close_calls(reader->source, &open, range->low);
		for (size_t i = open.length; i-- > 0 && open.items[i].high < call.high;)
			open.items[i].high = call.high;
		ARRAY_PUSH(open) = call;
		source_add_inlining(reader->source,
				    (struct source_inlining){ range->low, call.function });
	}
	close_calls(reader->source, &open, UINT64_MAX);
	free(open.items);
}
