/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether a profile was written by this very executable. */
#ifndef LOAD_CLASSIC_MATCH_H
#define LOAD_CLASSIC_MATCH_H

#include "input/classic_file.h"
#include "symbols/symtab.h"

/* Returns NULL if nothing speaks against the file. */
struct error *match_profile(const struct symtab *symtab, const struct classic_file *file);

/* The same by the build id alone, for symbols that are not the executable's. */
struct error *match_build(const struct object *object, const struct classic_file *file);

/* The same by its addresses alone. */
struct error *match_content(const struct symtab *symtab, const struct classic_file *file);

/* The error for a profile of something else.  It frees the reason. */
struct error *match_error(const char *path, char *reason);

/* Whether the file would pass a stricter test with the bias subtracted from its addresses. */
bool match_when_moved(const struct symtab *symtab, const struct classic_file *file, uint64_t bias);

#endif
