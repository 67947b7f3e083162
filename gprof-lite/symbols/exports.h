/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the stubs that lead into other modules end up. */
#ifndef SYMBOLS_EXPORTS_H
#define SYMBOLS_EXPORTS_H

#include "symbols/symtab.h"

/* Set the table, and leave the rest zero.  A module's exports are read when first needed. */
struct exports {
	const struct symtab *symtab;
	struct raw_symbols *by_module;
};

struct export
{
	const char *name; /* NULL if none was found */
	uint64_t address; /* in the symbol table */
	bool is_indirect; /* the address is only that of the code that chooses the function */
};

/* Looks for the function that the stub leads to, in one module. */
struct export exports_find(struct exports *exports, const struct symbol *stub, uint32_t module);

/* Looks in that module first, and then in all the others. */
struct export exports_search(struct exports *exports, const struct symbol *stub, uint32_t module);

void exports_fini(struct exports *exports);

#endif
