/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The passes that finish a graph, in the order in which build.c runs them.  Each has its file. */
#ifndef ANALYSIS_GRAPH_PASSES_H
#define ANALYSIS_GRAPH_PASSES_H

#include "analysis/graph/graph.h"

/*
 * Adds the cycles to the graph, with their members and calls.  Returns, for the caller to free, all
 * functions in an order in which callees come before their callers, except inside a cycle.
 */
struct node **cycles_find(struct graph *graph);

struct stack_costs {
	struct graph *graph;
	struct node *const *nodes; /* by symbol */
	struct frame_total *frames;
};

/* Totals the frames, and leaves the stacks that are cut for propagate_costs to find callers for. */
void stack_costs_init(struct stack_costs *stacks, struct graph *graph, struct node *const *nodes);
void stack_costs_fini(struct stack_costs *stacks);

void filtering_apply(struct graph *graph, struct node *const *callees_first);
void propagate_costs(struct graph *graph, struct node *const *callees_first);

/* The calls are the graph's, by their positions in the query's list. */
void stack_costs_add(const struct stack_costs *stacks, struct call *const *calls);

/* Sets the name of each node, and its rank by mangled name and then by address. */
void labels_assign(struct graph *graph);

void order_graph(struct graph *graph);

#endif
