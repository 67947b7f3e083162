/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Estimates the time of each function's descendants, by sharing a callee's time
 * among its callers in proportion to their calls.  This is for the time that has
 * no stacks, or whose stacks are cut.
 */
#ifndef ANALYSIS_GRAPH_PROPAGATE_H
#define ANALYSIS_GRAPH_PROPAGATE_H

#include "analysis/graph/graph.h"

/* The order is the one from cycles_find. */
void propagate_costs(struct graph *graph, struct node *const *callees_first);

#endif
