/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the code of some symbols count toward other ones. */
#ifndef SYMBOLS_MERGE_H
#define SYMBOLS_MERGE_H

#include "base/notes.h"
#include "symbols/symtab.h"

/* f.cold is the part of f that the compiler expected not to run. */
void merge_cold_parts(struct symtab *symtab, struct notes *notes);

void merge_static_functions(struct symtab *symtab);

#endif
