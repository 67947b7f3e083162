/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Estimates the cost of each function's descendants, by sharing a callee's cost among its callers
 * in proportion to their calls.  This is only for samples that have no stacks, or whose stacks are
 * cut.
 */
#ifndef ANALYSIS_GRAPH_PROPAGATE_H
#define ANALYSIS_GRAPH_PROPAGATE_H

#include "analysis/graph/graph.h"

/* The nodes are in the order that cycles_find returns. */
void propagate_costs(struct graph *graph, struct node *const *callees_first);

#endif
