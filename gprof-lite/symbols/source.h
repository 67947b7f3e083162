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
	bool is_folded; /* the file is not the user's own; see symbols/own_code.h */
};

struct source_lines {
	struct source_line *items;
	size_t length, capacity;
};

/* A line of a file.  The path is NULL if it is not known. */
struct source_place {
	const char *path;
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
	struct source_place site, definition; /* of the call, and of its function */
	uint32_t symbol; /* 0 until symbols/inlined.h gives the function one */
};

/* What to read, as each is costly.  Without lines, only the files of functions are known. */
struct source_needs {
	bool lines, inlinings;
	bool places; /* where functions are defined, and where inlined ones are called */
};

/* All zero is empty.  Equal strings in it have equal pointers. */
struct source {
	struct source_lines lines;
	struct source_lines definitions; /* of the function that has each address */
	ARRAY(struct source_inlining) inlinings;
	ARRAY(struct inlined_call) inlined_calls; /* by address, and each after its outer one */
	struct strings strings;
	const struct object *newest; /* of those that it was read from */
};

void source_fini(struct source *source);

/* Where the function at the address is defined, or else the line of that address. */
struct source_place source_definition_at(const struct source *source, uint64_t address);

/* The innermost inlined call that has the address, or NULL. */
const struct inlined_call *source_inlined_call_at(const struct source *source, uint64_t address);

static inline const struct inlined_call *source_outer_call(const struct source *source,
							   const struct inlined_call *call)
{
	return call->outer ? &source->inlined_calls.items[call->outer - 1] : NULL;
}

/* Readers of debug information add items in rising order.  At one address, the later item holds. */
void source_add_line(struct source *source, struct source_line line);
void source_add_definition(struct source *source, struct source_line line);
void source_add_inlining(struct source *source, struct source_inlining inlining);

#endif
