/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one function or line cost in two profiles. */
#ifndef ANALYSIS_COMPARE_CHANGE_H
#define ANALYSIS_COMPARE_CHANGE_H

#include "analysis/graph/graph.h"

enum side { OLD, NEW, SIDES };

static inline const char *side_name(enum side side)
{
	return side == OLD ? "old profile" : "new profile";
}

static inline enum side other_side(enum side side)
{
	return side == OLD ? NEW : OLD;
}

struct compared {
	const char *path; /* of the profile */
	const struct graph *graph;
};

static inline const struct source *compared_source(struct compared side)
{
	return side.graph->costs->selection.locator.source;
}

/* One cost on both sides. */
struct figure {
	double cost[SIDES];
	double spread[SIDES]; /* between runs: the relative standard error of the cost, or 0 */
	bool is_beyond_noise;
};

static inline double figure_growth(const struct figure *figure)
{
	return figure->cost[NEW] - figure->cost[OLD];
}

static inline enum side figure_slower_side(const struct figure *figure)
{
	return figure_growth(figure) > 0 ? NEW : OLD;
}

static inline double figure_sum(const struct figure *figure)
{
	return figure->cost[OLD] + figure->cost[NEW];
}

struct change {
	const char *name; /* as shown, with the line */
	const char *function; /* its full name, by which the sides are matched */
	const char *path; /* of a line; NULL for a function, and for its code without lines */
	uint32_t line[SIDES]; /* 0 on a side where no line is known to be the same one */
	uint32_t number; /* in the order in which the stacks lead to the changes */
	uint32_t with_calls; /* the number of the change that has the calls of its function */

	struct figure self, total;
	const struct node *counted; /* on a side where it has calls, or NULL */
	uint64_t calls[SIDES];
	bool knows_calls[SIDES]; /* neither is set unless one side has calls */

	bool is_profiler;
	bool is_shown; /* its module is not hidden */
	bool is_in_flat_profile; /* of either side */
	bool has_self; /* if not, its own cost is counted in the functions that it is inlined in */
	bool is_inlined; /* at some of its calls, which are then not counted */
};

struct changes {
	struct change *items;
	size_t length, capacity;
};

static inline bool change_compares_calls(const struct change *change)
{
	return change->knows_calls[OLD] && change->knows_calls[NEW];
}

/* 0 for calls that cannot be compared. */
static inline double change_growth_of_calls(const struct change *change)
{
	return change_compares_calls(change) ?
		       (double)change->calls[NEW] - (double)change->calls[OLD] :
		       0;
}

/* Whether its total is just its self cost, as far as rounding lets one tell. */
static inline bool change_is_leaf(const struct change *change)
{
	return fabs(change->total.cost[OLD] - change->self.cost[OLD]) < 1 &&
	       fabs(change->total.cost[NEW] - change->self.cost[NEW]) < 1;
}

static inline bool change_is_unmatched(const struct change *change)
{
	return !change->line[OLD] != !change->line[NEW];
}

#endif
