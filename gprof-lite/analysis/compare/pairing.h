/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the functions or lines of two profiles, and finds their costs.  Nothing is judged yet. */
#ifndef ANALYSIS_COMPARE_PAIRING_H
#define ANALYSIS_COMPARE_PAIRING_H

#include "analysis/compare/side_samples.h"

/* The part of a change's self cost that --own-code has folded into it from one function, or none.
 */
struct share {
	uint32_t change;
	struct figure figure;
};

struct pairing {
	struct changes changes; /* hidden ones too */
	struct change whole;
	ARRAY(struct share) shares; /* only with --own-code */
	struct side_samples samples[SIDES];
	bool is_own_code, has_totals, knows_spread;
};

/* The changes' names are kept in the given strings. */
void pairing_init(struct pairing *pairing, const struct compared sides[SIDES],
		  struct strings *names);
void pairing_fini(struct pairing *pairing);

/* Returns a module of both sides that has lines on one alone, and sets the other; or NULL. */
const struct module *pairing_find_unlike_module(const struct compared sides[SIDES],
						enum side *lacking);

#endif
