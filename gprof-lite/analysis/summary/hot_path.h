/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The chain of calls that has the most cost: from the top, always into the heaviest callee. */
#ifndef ANALYSIS_SUMMARY_HOT_PATH_H
#define ANALYSIS_SUMMARY_HOT_PATH_H

#include "analysis/graph/code_totals.h"

struct hot_step {
	uint32_t function; /* a symbol */
	struct source_place place; /* the line that leads on, or in the last step the heaviest */
	double total; /* under these callers */
	bool is_recursive; /* it is called again from further down, and also stands for those calls
			    */
};

struct hot_path {
	struct hot_step *items;
	size_t length, capacity;
};

/*
 * The lines are those of the costs.  The path ends where a function has more cost of its own than
 * any one callee, and never is the profiler's.
 */
void hot_path_find(struct hot_path *path, const struct code_totals *lines,
		   const struct costs *costs);

#endif
