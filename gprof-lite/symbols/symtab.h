/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which function each address of the code belongs to. */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include "symbols/object.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_STUB, /* leads to a function in a library */
	SYMBOL_UNNAMED, /* a function that only the unwind tables know */
	SYMBOL_GAP, /* padding, or code of which nothing is known */
	SYMBOL_PLACEHOLDER, /* time with no address in the executable */
	SYMBOL_MERGED, /* its code counts toward another symbol */
};

/* The first symbols of every table.  The first three are the reserved bins. */
enum {
	SYMBOL_ID_LIBRARIES = GMON_BIN_LIBRARIES,
	SYMBOL_ID_PROFILER = GMON_BIN_PROFILER,
	SYMBOL_ID_UNSAMPLED = GMON_BIN_UNSAMPLED,
	SYMBOL_ID_UNKNOWN,
};

struct symbol {
	const char *name; /* mangled; for code without a name, the section's */
	const char *unit; /* as in struct raw_symbol */
	uint64_t address;
	enum symbol_kind kind;
	bool is_local;
};

struct span {
	uint64_t low, high;
	uint32_t symbol;
};

/* Both arrays are in order of address; spans cover all code, without overlap. */
struct symtab {
	const struct object *object;
	ARRAY(struct symbol) symbols;
	ARRAY(struct span) spans;
	/* For each equal slice of the code, the first span that ends after its start. */
	uint32_t *slices;
	size_t slice_count;
	unsigned slice_shift;
};

struct symbol_rules {
	bool without_static; /* their code goes to the global function before */
	bool functions_only; /* of the local symbols */
};

/* Sorts the object's symbols.  The object must outlive the table. */
void symtab_init(struct symtab *symtab, struct object *object, struct symbol_rules rules);
void symtab_fini(struct symtab *symtab);

/* The index of the first span that ends after the address; maybe spans.length. */
size_t symtab_seek(const struct symtab *symtab, uint64_t address);

/* NULL outside the code. */
const struct span *symtab_find(const struct symtab *symtab, uint64_t address);

static inline const struct symbol *span_symbol(const struct symtab *symtab, const struct span *span)
{
	return &symtab->symbols.items[span->symbol];
}

/* The function whose first instruction is at the address, or NULL. */
const struct span *symtab_find_entry(const struct symtab *symtab, uint64_t address);

/* The function that a call of the address enters, or NULL. */
const struct span *symtab_find_callee(const struct symtab *symtab, uint64_t target);

#endif
