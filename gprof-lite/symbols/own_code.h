/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tells the user's own code from that of libraries and system headers, for --own-code.  A function
 * is judged by the file that defines it and by its module, wherever its code was inlined.
 */
#ifndef SYMBOLS_OWN_CODE_H
#define SYMBOLS_OWN_CODE_H

#include "symbols/source.h"
#include "symbols/symbol_set.h"

/*
 * Marks the symbols and lines that are not the user's as folded.  The table is one from
 * symtab_with_inlined.  The patterns are those of gprof-lite(1); one that matches nothing is an
 * error, unless it only excludes.  The set has the functions that were built with the flag, as far
 * as that is known.
 */
struct error *own_code_mark(struct symtab *symtab, struct source *source,
			    const struct string_list *patterns, const struct symbol_set *built);

/* Whether it comes with the system or a compiler. */
bool module_is_of_system(const struct module *module);

/* Takes all those marks off again. */
void own_code_unmark(struct symtab *symtab, struct source *source);

/*
 * Returns, for the caller to free, whether each module has lines other than those of the profiler's
 * and the toolchain's objects.
 */
bool *source_find_modules_with_lines(const struct source *source, const struct symtab *symtab);

#endif
