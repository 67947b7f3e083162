/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Explains a profile that is missing, empty or incomplete. */
#ifndef DIAGNOSTICS_DIAGNOSE_H
#define DIAGNOSTICS_DIAGNOSE_H

#include "base/notes.h"
#include "query/costs.h"

/* NULL unless the executable has no names for its functions. */
struct error *diagnose_stripped(const struct object *object);

/* NULL unless there is no such file. */
struct error *diagnose_missing(const struct object *object, const char *path);

/* Takes the error for a profile of another build; returns it, or a better one. */
struct error *diagnose_mismatch(const struct object *object, struct error *mismatch);

/* These write notes. */
void diagnose_symbols(const struct object *object, struct notes *notes);
void diagnose_profile(const struct object *object, const struct profile *profile,
		      struct notes *notes);
void diagnose_tally(const struct tally *tally, struct notes *notes);
void diagnose_missing_counts(const struct tally *tally, struct notes *notes);

#endif
