/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC gives a local function of C++ no mangled name where it is inlined, but only a plain one such
 * as "find".  This finds the mangled one in either build, so that the function is known as the same
 * if only one of them inlines it.
 */
#ifndef ANALYSIS_COMPARE_INLINED_NAMES_H
#define ANALYSIS_COMPARE_INLINED_NAMES_H

#include "analysis/compare/change.h"

struct inlined_names {
	ARRAY(struct plain_name) names;
	struct counter index; /* of those, by their pointers in the strings */
	struct strings strings;
	struct counter of_calls; /* the position in the names, by the pointer that a source has */
};

void inlined_names_init(struct inlined_names *names, const struct compared sides[SIDES]);
void inlined_names_fini(struct inlined_names *names);

/* Takes the function of an inlined call.  Returns its symbol's name if there is no doubt of that.
 */
const char *inlined_names_find(struct inlined_names *names, const char *function);

#endif
