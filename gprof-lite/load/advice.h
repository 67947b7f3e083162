/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Explains a failure to load by what the executable shows of how it was built. */
#ifndef LOAD_ADVICE_H
#define LOAD_ADVICE_H

#include "base/notes.h"
#include "symbols/object.h"

#define THE_FLAG "the flag (gmon-cc, or -pg)"

/* Returns NULL unless the executable has no names for its functions. */
struct error *explain_stripped(const struct object *object);

/* Returns NULL unless there is no such file. */
struct error *explain_missing_profile(const struct object *object, const char *path);

/* Takes the error for a profile of another build, and returns it or a better one. */
struct error *explain_mismatch(const struct object *object, struct error *mismatch);

void note_missing_symbols(const struct object *object, struct notes *notes);

#endif
