/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the costs of functions, cycles and calls from sampled stacks. */
#ifndef ANALYSIS_GRAPH_STACK_COSTS_H
#define ANALYSIS_GRAPH_STACK_COSTS_H

#include "analysis/graph/graph.h"

struct stack_costs {
	struct graph *graph;
	struct node *const *nodes; /* by symbol */
	struct frame_total *frames;
};

/* Call this before propagate_costs, which finds callers for the stacks that are cut. */
void stack_costs_init(struct stack_costs *stacks, struct graph *graph, struct node *const *nodes);

/* Call this after it.  The calls are the graph's, by their positions in the query's list. */
void stack_costs_add(const struct stack_costs *stacks, struct call *const *calls);

void stack_costs_fini(struct stack_costs *stacks);

#endif
