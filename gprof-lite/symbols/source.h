/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the debug information says about the code. */
#ifndef SYMBOLS_SOURCE_H
#define SYMBOLS_SOURCE_H

#include "base/strings.h"
#include "symbols/symtab.h"

/* Each item of these two kinds holds from its address up to that of the next. */
struct source_line {
	uint64_t address;
	const char *path; /* NULL where nothing is known */
	uint32_t line;
};

struct source_inlining {
	uint64_t address;
	const char *function; /* the innermost; NULL where none is inlined */
};

/* Some of the code of one inlined call. */
struct inlined_call {
	uint64_t low, high;
	const char *function; /* or NULL */
	size_t outer; /* the position, plus 1, of the call that it is in; or 0 */
};

/* What to read, as both are costly.  Without lines, only the files of functions are known. */
struct source_needs {
	bool lines, inlinings;
};

/* All zero is empty.  Equal strings in it have equal pointers. */
struct source {
	ARRAY(struct source_line) lines;
	ARRAY(struct source_inlining) inlinings;
	ARRAY(struct inlined_call) inlined_calls; /* by address, and each after its outer one */
	struct strings strings;
	const struct object *newest; /* of those that it was read from */
};

void source_fini(struct source *source);

/* The innermost inlined call that has the address, or NULL. */
const struct inlined_call *source_inlined_call_at(const struct source *source, uint64_t address);

static inline const struct inlined_call *source_outer_call(const struct source *source,
							   const struct inlined_call *call)
{
	return call->outer ? &source->inlined_calls.items[call->outer - 1] : NULL;
}

/* Readers of debug information add items in rising order.  At one address, the later item holds. */
void source_add_line(struct source *source, struct source_line line);
void source_add_inlining(struct source *source, struct source_inlining inlining);

#endif
