/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which function each address of the code belongs to. */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include "symbols/object.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_UNNAMED, /* padding, or code whose symbol was stripped */
	SYMBOL_PLACEHOLDER, /* time with no address in the executable */
};

/* The first symbols of every table.  The first three are the reserved bins. */
enum {
	SYMBOL_ID_LIBRARIES = GMON_BIN_LIBRARIES,
	SYMBOL_ID_PROFILER = GMON_BIN_PROFILER,
	SYMBOL_ID_UNSAMPLED = GMON_BIN_UNSAMPLED,
	SYMBOL_ID_UNKNOWN,
};

struct symbol {
	const char *name; /* mangled; for unnamed code, the section's */
	uint64_t address;
	enum symbol_kind kind;
	bool is_local;
};

struct span {
	uint64_t low, high;
	uint32_t symbol;
};

/* Both arrays are in order of address; spans cover all code, without overlap.
 */
struct symtab {
	const struct object *object;
	ARRAY(struct symbol) symbols;
	ARRAY(struct span) spans;
};

/* Sorts the object's symbols.  The object must outlive the table. */
void symtab_init(struct symtab *symtab, struct object *object);
void symtab_fini(struct symtab *symtab);

/* The index of the first span that ends after the address; maybe spans.length.
 */
size_t symtab_seek(const struct symtab *symtab, uint64_t address);

/* NULL outside the code. */
const struct span *symtab_find(const struct symtab *symtab, uint64_t address);

static inline bool symtab_is_named(const struct symtab *symtab,
				   const struct span *span)
{
	return symtab->symbols.items[span->symbol].kind == SYMBOL_FUNCTION;
}

#endif
