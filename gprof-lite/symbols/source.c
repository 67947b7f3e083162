/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/source.h"

void source_add_line(struct source *source, struct source_line line)
{
	if (source->lines.length && ARRAY_LAST(source->lines).address == line.address)
		source->lines.length--;
	if (!source->lines.length || ARRAY_LAST(source->lines).path != line.path ||
	    ARRAY_LAST(source->lines).line != line.line)
		ARRAY_PUSH(source->lines) = line;
}

void source_add_inlining(struct source *source, struct source_inlining inlining)
{
	if (source->inlinings.length && ARRAY_LAST(source->inlinings).address == inlining.address)
		source->inlinings.length--;
	if (inlining.function !=
	    (source->inlinings.length ? ARRAY_LAST(source->inlinings).function : NULL))
		ARRAY_PUSH(source->inlinings) = inlining;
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
	free(source->inlinings.items);
	free(source->inlined_calls.items);
	strings_fini(&source->strings);
}
