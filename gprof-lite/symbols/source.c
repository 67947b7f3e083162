/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/source.h"

static void add_to(struct source_lines *lines, struct source_line line)
{
	if (lines->length && ARRAY_LAST(*lines).address == line.address)
		lines->length--;
	if (!lines->length || ARRAY_LAST(*lines).path != line.path ||
	    ARRAY_LAST(*lines).line != line.line)
		ARRAY_PUSH(*lines) = line;
}

void source_add_line(struct source *source, struct source_line line)
{
	add_to(&source->lines, line);
}

void source_add_definition(struct source *source, struct source_line line)
{
	add_to(&source->definitions, line);
}

void source_add_inlining(struct source *source, struct source_inlining inlining)
{
	if (source->inlinings.length && ARRAY_LAST(source->inlinings).address == inlining.address)
		source->inlinings.length--;
	if (inlining.function !=
	    (source->inlinings.length ? ARRAY_LAST(source->inlinings).function : NULL))
		ARRAY_PUSH(source->inlinings) = inlining;
}

static struct source_place place_at(const struct source_lines *lines, uint64_t address)
{
	size_t low = 0, high = lines->length;

	BISECT(low, high, middle, lines->items[middle].address <= address);
	if (!low)
		return (struct source_place){ 0 };
	return (struct source_place){ lines->items[low - 1].path, lines->items[low - 1].line };
}

struct source_place source_definition_at(const struct source *source, uint64_t address)
{
	struct source_place place = place_at(&source->definitions, address);

	return place.path ? place : place_at(&source->lines, address);
}

const struct inlined_call *source_inlined_call_at(const struct source *source, uint64_t address)
{
	size_t low = 0, high = source->inlined_calls.length;

	BISECT(low, high, middle, source->inlined_calls.items[middle].low <= address);

	/* Calls nest, so any that has the address is the last to start before it, or is around
	 * that. */
	const struct inlined_call *call = low ? &source->inlined_calls.items[low - 1] : NULL;

	while (call && call->high <= address)
		call = source_outer_call(source, call);
	return call;
}

void source_fini(struct source *source)
{
	free(source->lines.items);
	free(source->definitions.items);
	free(source->inlinings.items);
	free(source->inlined_calls.items);
	strings_fini(&source->strings);
}
