/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What reports call a symbol.  The caller frees the results. */
#ifndef SYMBOLS_NAMES_H
#define SYMBOLS_NAMES_H

#include "symbols/symtab.h"

char *symbol_display_name(const struct symtab *symtab,
			  const struct symbol *symbol);

/* The base name of a static function's source file, or NULL. */
char *symbol_display_file(const struct symtab *symtab,
			  const struct symbol *symbol);

#endif
