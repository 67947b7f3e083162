/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Gives each inlined function a symbol, so that reports treat it like any other function.  Such a
 * symbol has no spans: the locator finds it through the source's inlined calls.
 */
#ifndef SYMBOLS_INLINED_H
#define SYMBOLS_INLINED_H

#include "symbols/source.h"

/* It follows the name of such a symbol in reports. */
#define INLINED_MARK " (inlined)"

/*
 * Returns a table that has these symbols after those of the given one, and borrows all else from
 * that.  Sets the symbol of each inlined call.
 */
struct symtab *symtab_with_inlined(const struct symtab *symtab, struct source *source);
void symtab_with_inlined_free(struct symtab *symtab);

/* The first of the calls of such a symbol. */
const struct inlined_call *inlined_symbol_call(const struct source *source,
					       const struct symtab *symtab, uint32_t symbol);

/* Returns a copy of a report's name for a function, with the text in place of that mark. */
char *replace_inlined_mark(const char *name, const char *text);

#endif
