/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fills the symbol table, by cutting the code of each module into named spans. */
#ifndef SYMBOLS_SYMTAB_BUILD_H
#define SYMBOLS_SYMTAB_BUILD_H

#include "base/notes.h"
#include "symbols/symtab.h"

struct symbol_rules {
	bool without_static; /* their code goes to the global function before */
	bool functions_only; /* of the local symbols */
};

/* Sorts the object's symbols.  The object must outlive the table. */
void symtab_init(struct symtab *symtab, struct object *object, struct symbol_rules rules,
		 struct notes *notes);

/*
 * Adds a module, and returns its position or NO_MODULE.  The object may be NULL.
 * Nothing can be looked up until the table is indexed again.
 */
uint32_t symtab_append(struct symtab *symtab, struct object *object, struct module module,
		       struct symbol_rules rules, struct notes *notes);

#endif
