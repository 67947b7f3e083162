/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the debug information says about the code. */
#ifndef SYMBOLS_SOURCE_H
#define SYMBOLS_SOURCE_H

#include "base/notes.h"
#include "base/strings.h"
#include "symbols/symtab.h"

/* Each holds from its address up to that of the next. */
struct source_line {
	uint64_t address;
	const char *path; /* NULL where nothing is known */
	uint32_t line;
};

struct source_inlining {
	uint64_t address;
	const char *function; /* the innermost; NULL where none is inlined */
};

/* These are costly.  Without lines, only the files of functions are known. */
struct source_needs {
	bool lines, inlinings;
};

/* All zero is empty.  Equal strings in it have equal pointers. */
struct source {
	ARRAY(struct source_line) lines;
	ARRAY(struct source_inlining) inlinings;
	struct strings strings;
	const struct object *newest; /* of those that it was read from */
};

/* Of the named file, and of the libraries that are not the system's. */
void source_read(struct source *source, const struct symtab *symtab, struct source_needs needs,
		 struct notes *notes);
void source_fini(struct source *source);

/* For readers.  Addresses never fall, and of two equal ones the later holds. */
void source_add_line(struct source *source, struct source_line line);
void source_add_inlining(struct source *source, struct source_inlining inlining);

#endif
