/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The cost of each function or line, by itself and with all that it calls.  A line also calls what
 * is inlined into it, whether or not the query has given those calls frames.
 */
#ifndef ANALYSIS_GRAPH_CODE_TOTALS_H
#define ANALYSIS_GRAPH_CODE_TOTALS_H

#include "analysis/graph/outermost.h"
#include "query/costs.h"

/* A function, or one of its lines. */
struct code_total {
	uint32_t function; /* a symbol */
	uint32_t line;
	const char *path; /* NULL for a whole function, and for its code that has no line */
	const char
		*inlined; /* the function that the code is from, where that has no frame; or NULL */
	double self, total;
	/*
	 * The instances of a template share their lines, and may call each other.  This is the part
	 * of the total that no instance further out has, so these add up to the total of the line.
	 */
	double share_of_line;
};

/* All zero is empty. */
struct code_totals {
	ARRAY(struct code_total) items; /* in the order in which the stacks lead to them */
	bool has_totals; /* if not, some samples have no stacks, and the totals mean nothing */

	/* The stacks of the costs, as a tree whose keys are positions in the items. */
	ARRAY(struct keyed_frame) frames;
	uint32_t *sample_frames; /* by sample of the costs */
};

void code_totals_init(struct code_totals *totals, const struct costs *costs, bool by_line);

/* The same, but inlined functions are told apart even if the query has given them no frames. */
void code_totals_init_with_inlined(struct code_totals *totals, const struct costs *costs,
				   bool by_line);
void code_totals_fini(struct code_totals *totals);

#endif
