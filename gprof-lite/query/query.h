/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one way from the model to every report.  A query applies a selection to the samples of one
 * measure and to the arcs, and sums what is left.  It does not change the profile.
 */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/costs.h"
#include "symbols/symbol_set.h"

/* The original of the selection must outlive the costs. */
void query(struct costs *costs, const struct selection *selection, enum measure_id measure);

/*
 * Narrows the answer to a query by its stacks.  Only what is at or under a root is kept, and what
 * is deeper than so many shown frames from there goes to the call that leads to it.  With NULL for
 * the roots, stacks start where they did.  Counted calls have no stacks, so the result has no
 * counts.
 */
void query_narrowed(struct costs *costs, const struct costs *whole, const struct symbol_set *roots,
		    uint64_t most_depth);

/*
 * Answers the same question by line, for its parts and calls.  The whole costs must be closed, and
 * must outlive the result, which may borrow from them.
 */
void query_by_line(struct costs *costs, const struct costs *whole);

#endif
