/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads what nm prints: as a symbol table, or as a map from functions to files. */
#ifndef SYMBOLS_NM_H
#define SYMBOLS_NM_H

#include "base/text_file.h"
#include "symbols/object.h"

struct nm_symbol {
	const char *file; /* NULL unless nm was given -A */
	const char *name;
	uint64_t address, size;
	char letter;
};

/* All zero is empty.  It has the defined symbols, and owns their strings. */
struct nm_listing {
	struct text_file text;
	ARRAY(struct nm_symbol) symbols;
};

struct error *nm_listing_read(struct nm_listing *listing, const char *path, bool with_files);
void nm_listing_fini(struct nm_listing *listing);

/* Gives the object these symbols in place of its own.  They must outlive it. */
struct error *nm_listing_replace_symbols(const struct nm_listing *listing, struct object *object);

#endif
