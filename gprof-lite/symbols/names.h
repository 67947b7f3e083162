/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What reports call a symbol.  The caller frees the results. */
#ifndef SYMBOLS_NAMES_H
#define SYMBOLS_NAMES_H

#include "symbols/symtab.h"

/* A short name depends on the others of its report, so here it is whole; see short_names.h. */
enum name_form { NAME_MANGLED, NAME_DEMANGLED, NAME_WITHOUT_PARAMETERS, NAME_SHORT };

/* Sets the style of demangling for all later calls.  Fails if libiberty has none of that name. */
struct error *names_choose_style(const char *style);

char *name_in_form(const char *mangled, enum name_form form);

/* Works for any symbol, also for code that has no name. */
char *symbol_display_name(const struct symtab *symtab, const struct symbol *symbol,
			  enum name_form form);

#endif
