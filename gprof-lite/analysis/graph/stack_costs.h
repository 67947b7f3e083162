/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the times of functions, cycles and calls from sampled stacks. */
#ifndef ANALYSIS_GRAPH_STACK_COSTS_H
#define ANALYSIS_GRAPH_STACK_COSTS_H

#include "analysis/graph/graph.h"

struct measure {
	struct graph *graph;
	struct node *const *nodes; /* by symbol */
	struct measured_frame *frames;
};

/* Before propagation, to which it leaves the callers of stacks that are cut. */
void measure_init(struct measure *measure, struct graph *graph, struct node *const *nodes);

/* After propagation.  The calls are the graph's, by their position in the tally. */
void measure_add_times(const struct measure *measure, struct call *const *calls);

void measure_fini(struct measure *measure);

#endif
