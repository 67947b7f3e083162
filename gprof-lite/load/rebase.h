/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Moves a classic file from run-time addresses to link-time ones, for a program that was relocated.
 */
#ifndef LOAD_REBASE_H
#define LOAD_REBASE_H

#include "base/notes.h"
#include "input/classic_file.h"
#include "symbols/symtab.h"

/* The address is where the first byte of the executable's image was. */
void rebase_to_given(const struct object *object, struct classic_file *file, uint64_t load_address,
		     struct notes *notes);

/*
 * Takes the error for a profile that does not match at the given address.  If it
 * does as it was, moves it back and returns NULL.  Else returns the error.
 */
struct error *rebase_undo_if_better(const struct symtab *symtab, struct classic_file *file,
				    uint64_t load_address, struct error *mismatch,
				    struct notes *notes);

/*
 * Takes the error for a profile that does not match.  If exactly one load
 * address makes it match, moves it and returns NULL.  Else returns the error.
 */
struct error *rebase_if_unambiguous(const struct symtab *symtab, struct classic_file *file,
				    struct error *mismatch, struct notes *notes);

#endif
