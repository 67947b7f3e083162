/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sum of all profiles, still in terms of addresses. */
#ifndef LOAD_CLASSIC_SUM_H
#define LOAD_CLASSIC_SUM_H

#include "model/uncounted.h"

/* Times are in billionths of the unit, so that usual rates add up exactly. */
#define NS_PER_UNIT 1e9

struct summed_bin {
	uint64_t low, high, count;
	uint32_t rate;
};

struct summed_arc {
	uint64_t caller; /* the return address */
	uint64_t other_caller; /* another that fits the profile as well, or the same */
	uint64_t callee, count;
	uint64_t recorded_caller; /* as the profile has it, perhaps rounded */
};

struct sum {
	const struct symtab *symtab;
	struct unit unit;
	uint32_t lowest_rate, highest_rate; /* 0 without a histogram */
	uint64_t bin_width;
	bool has_exact_callers; /* in any profile */
	bool may_lack_counts; /* so a function without calls may have run */
	bool only_starts_others; /* the named program, like a shell, has next to no time */
	bool has_foreign; /* a profile that is not from libgmon */
	bool lacks_callers; /* in every profile, by its format */

	/* What the profiles say is not in them. */
	double unselected_ns;
	uint64_t library_calls, lost_calls;
	struct uncounted uncounted;

	/* From sum_finish on; each oldest first. */
	ARRAY(struct summed_bin) bins;
	ARRAY(struct summed_arc) arcs;
	ARRAY(struct block) blocks;
	ARRAY(struct histogram) shapes; /* the histograms' ranges, without bins */

	/* Until then. */
	struct counter bin_counts, arc_counts, block_counts, shape_counts;
	uint64_t total_count;
	size_t profile_count;
};

void sum_init(struct sum *sum, const struct symtab *symtab);
struct error *sum_add(struct sum *sum, const struct profile *profile);

/* For a process of a record, whose calls and samples are added up elsewhere. */
struct error *sum_admit(struct sum *sum, const char *path, uint64_t calls);
void sum_add_rate(struct sum *sum, uint32_t rate, uint64_t bin_width);

void sum_finish(struct sum *sum);
void sum_fini(struct sum *sum);

#endif
