/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The samples of one side of a comparison, by the changes that they count for. */
#ifndef ANALYSIS_COMPARE_SIDE_SAMPLES_H
#define ANALYSIS_COMPARE_SIDE_SAMPLES_H

#include "analysis/compare/change.h"
#include "analysis/graph/outermost.h"

struct side_sample {
	uint32_t frame;
	uint32_t change; /* whose self cost it is part of */
	uint32_t share; /* with --own-code, a position in the pairing's shares */
	uint32_t run; /* a position in the runs, or NO_POSITION */
	double value;
};

/* All zero is empty. */
struct side_samples {
	struct side_sample *items;
	size_t length, capacity;
	ARRAY(struct keyed_frame) frames; /* the keys are positions in the changes */
	struct counter runs; /* the cost of each that has a record */
	size_t run_count; /* with classic files */
	double period; /* the most that one sample stands for */
	double without_callers; /* the cost whose stacks are cut or missing, which totals may lack
				 */
	bool has_stacks, knows_spread;
};

/* Finds all but the samples and the frames, which the caller adds. */
void side_samples_init(struct side_samples *samples, const struct costs *costs);
void side_samples_fini(struct side_samples *samples);

/* A sample's field of that name. */
uint32_t side_samples_run_of(struct side_samples *samples, const struct costs *costs,
			     const struct sample *sample);

/* Takes a value for each frame, and adds those of all its callees to it. */
void side_samples_add_callees(const struct side_samples *samples, double *by_frame);

/*
 * Takes such sums, and returns that of each change, in which recursion counts once.  The caller
 * frees the result.
 */
double *side_samples_by_change(const struct side_samples *samples, const double *by_frame,
			       size_t change_count);

/* Sets that side's spread in all figures. */
void side_samples_find_spreads(const struct side_samples *samples, enum side side,
			       struct changes *changes, struct change *whole);

#endif
