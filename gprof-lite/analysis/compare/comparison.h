/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How two profiles differ, by function name, and which differences are more than noise. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/graph/graph.h"
#include "base/notes.h"

enum side { OLD, NEW, SIDES };

static inline const char *side_name(enum side side)
{
	return side == OLD ? "old profile" : "new profile";
}

struct change {
	const char *name;
	const struct node *counted; /* on a side where it has calls, or NULL */
	double cost[SIDES];
	uint64_t calls[SIDES];
	bool knows_calls[SIDES]; /* neither is set unless one side has calls */
	double spread[SIDES]; /* between runs: the relative standard error of the time, or 0 */
	bool is_beyond_noise; /* of the time */
};

struct compared {
	const char *path; /* of the profile */
	const struct graph *graph;
};

/* It keeps pointers into both graphs. */
struct comparison {
	const char *paths[SIDES];
	const struct measure *measure;
	ARRAY(struct change) changes; /* those beyond noise first, each kind by size */
	struct change total; /* without the profiler's time, and calls that one side lacks */
	bool knows_spread; /* between runs, which is then part of the noise */
	struct strings names;
};

enum change_kind { CHANGE_OF_COST, CHANGE_OF_CALLS };

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES],
		     struct notes *notes);
void comparison_fini(struct comparison *comparison);

/* The total, or else the function, that has grown by more than that share of the old total; or
 * NULL. */
const struct change *comparison_find_regression(const struct comparison *comparison,
						enum change_kind kind, double percent);

static inline bool change_compares_calls(const struct change *change)
{
	return change->knows_calls[OLD] && change->knows_calls[NEW];
}

/* 0 for calls that cannot be compared. */
static inline double change_growth(const struct change *change, enum change_kind kind)
{
	if (kind == CHANGE_OF_CALLS && !change_compares_calls(change))
		return 0;
	return kind == CHANGE_OF_COST ? change->cost[NEW] - change->cost[OLD] :
					(double)change->calls[NEW] - (double)change->calls[OLD];
}

#endif
