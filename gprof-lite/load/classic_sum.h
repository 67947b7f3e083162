/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The sum of any number of classic files, by address.  Memory grows with the variety of their
 * bins and arcs, and not with the number of files.
 */
#ifndef LOAD_CLASSIC_SUM_H
#define LOAD_CLASSIC_SUM_H

#include "input/classic_file.h"
#include "model/profile.h"

struct summed_bin {
	uint64_t low, high, count;
	uint32_t rate;
};

struct classic_sum {
	const struct symtab *symtab;
	struct sampling sampling;
	bool has_exact_callers; /* at least one file does not round return addresses */
	uint64_t library_calls, lost_calls; /* the files say that their arcs lack so many */
	uint64_t total_count; /* if that fits 64 bits, no sum of some of the counts can wrap */

	/* The sums while files are being added. */
	struct counter bin_counts, arc_counts, block_counts, shape_counts;

	/* classic_sum_finish turns those into these lists, each with the oldest item first. */
	ARRAY(struct summed_bin) bins;
	struct arcs arcs; /* each with the likeliest return address, if the file has rounded it */
	ARRAY(uint64_t) recorded_callers; /* for each arc, that address as the file has it */
	struct unsure_sites unsure_sites;
	struct blocks blocks;
	ARRAY(struct histogram) shapes; /* the histograms' ranges, without their bins */
};

void classic_sum_init(struct classic_sum *sum, const struct symtab *symtab);
struct error *classic_sum_add(struct classic_sum *sum, const struct classic_file *file);
void classic_sum_finish(struct classic_sum *sum);
void classic_sum_fini(struct classic_sum *sum);

/* Fails if the process cannot be in one report with the sum: for its unit, or for its counts. */
struct error *classic_sum_check_process(struct classic_sum *sum, const struct process *process);

/* Gives the finished sum to an empty profile.  Each bin becomes a stack of one frame. */
void classic_sum_move_to(struct profile *profile, struct classic_sum *sum);

#endif
