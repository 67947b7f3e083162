/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of a call graph that a picture has room for. */
#ifndef ANALYSIS_GRAPH_PRUNING_H
#define ANALYSIS_GRAPH_PRUNING_H

#include "analysis/graph/graph.h"

/* Both lists have the heaviest item first. */
struct pruned_graph {
	ARRAY(const struct node *) nodes;
	ARRAY(const struct call *) arcs;
	size_t lighter_arcs; /* between those nodes, and left out */
	double profiler;
};

/* If most_nodes is 0, the usual number applies. */
void pruned_graph_init(struct pruned_graph *pruned, const struct graph *graph, size_t most_nodes);
void pruned_graph_fini(struct pruned_graph *pruned);

#endif
