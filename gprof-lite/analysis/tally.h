/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sum of all profiles, in terms of symbols. */
#ifndef ANALYSIS_TALLY_H
#define ANALYSIS_TALLY_H

#include "symbols/symtab.h"

/* Times are in billionths of the unit, so that usual rates add up exactly. */
#define NS_PER_UNIT 1e9

/* The caller of a function that was called from outside the executable. */
#define CALLER_OUTSIDE UINT32_MAX

struct tallied_call {
	uint32_t caller, callee;
	uint64_t count;
};

struct tally {
	const struct symtab *symtab;
	double *self_ns; /* for each symbol */
	ARRAY(struct tallied_call) calls; /* each pair once, oldest first */
	uint32_t *call_index; /* open-addressed: positions in calls, plus 1 */
	size_t call_index_size;

	struct unit unit;
	uint32_t lowest_rate, highest_rate; /* 0 without a histogram */
	uint64_t bin_width;

	/* What the profiles say is not in them, and what we leave out. */
	double unselected_ns, counting_ns;
	uint64_t library_calls, lost_calls;
};

void tally_init(struct tally *tally, const struct symtab *symtab);
void tally_fini(struct tally *tally);

struct error *tally_add(struct tally *tally, const struct profile *profile);

#endif
