/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How two profiles differ, by function name, and which differences are more than noise. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/graph.h"

enum side { OLD, NEW, SIDES };

static inline const char *side_name(enum side side)
{
	return side == OLD ? "old profile" : "new profile";
}

struct change {
	const char *name;
	double time_ns[SIDES];
	uint64_t calls[SIDES];
	double spread[SIDES]; /* between runs: the relative standard error of the time, or 0 */
	bool is_beyond_noise; /* of the time */
};

struct compared {
	const struct graph *graph;
	const struct runs *runs;
};

/* It keeps pointers into both graphs. */
struct comparison {
	ARRAY(struct change) changes; /* the largest first */
	struct change total; /* without the profiler's time */
	bool knows_spread; /* between runs, which is then part of the noise */
	struct strings names;
};

enum measure_kind { MEASURE_TIME, MEASURE_CALLS };

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES]);
void comparison_fini(struct comparison *comparison);

/* The total, or else the function, that has grown by more than that share of the old total; or
 * NULL. */
const struct change *comparison_find_regression(const struct comparison *comparison,
						enum measure_kind kind, double percent);

static inline double change_growth(const struct change *change, enum measure_kind kind)
{
	return kind == MEASURE_TIME ? change->time_ns[NEW] - change->time_ns[OLD] :
				      (double)change->calls[NEW] - (double)change->calls[OLD];
}

#endif
