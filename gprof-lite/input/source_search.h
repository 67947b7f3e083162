/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds a source file, which may have moved since it was compiled. */
#ifndef INPUT_SOURCE_SEARCH_H
#define INPUT_SOURCE_SEARCH_H

#include "symbols/symtab.h"

/*
 * Returns its real path, for the caller to free, or NULL.  The directories have
 * colons between them; the current one is searched last.
 */
char *source_search(const char *recorded_path, const char *directories);

/* The same from the servers that have given debug files to the modules. */
char *source_fetch(const char *recorded_path, const struct symtab *symtab, struct notes *notes);

#endif
