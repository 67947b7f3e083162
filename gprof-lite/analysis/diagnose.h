/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Explains a profile that is missing, empty or incomplete. */
#ifndef ANALYSIS_DIAGNOSE_H
#define ANALYSIS_DIAGNOSE_H

#include "analysis/graph.h"

/* NULL unless there is no such file. */
struct error *diagnose_missing(const struct object *object, const char *path);

/* Takes the error for a profile of another build; returns it, or a better one.
 */
struct error *diagnose_mismatch(const struct object *object,
				struct error *mismatch);

/* These write notes. */
void diagnose_profile(const struct object *object,
		      const struct profile *profile);
void diagnose_sum(const struct tally *tally, const struct graph *graph);

#endif
