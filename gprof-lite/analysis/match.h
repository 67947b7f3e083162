/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether a profile was written by this very executable. */
#ifndef ANALYSIS_MATCH_H
#define ANALYSIS_MATCH_H

#include "symbols/symtab.h"

/* NULL if nothing speaks against it. */
struct error *match_profile(const struct symtab *symtab,
			    const struct profile *profile);

#endif
