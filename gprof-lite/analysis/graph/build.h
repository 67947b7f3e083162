/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the graph from the costs of a query, by running each pass of this folder in turn. */
#ifndef ANALYSIS_GRAPH_BUILD_H
#define ANALYSIS_GRAPH_BUILD_H

#include "analysis/graph/graph.h"

/* The costs must outlive the graph. */
void graph_init(struct graph *graph, const struct costs *costs, struct graph_settings settings);
void graph_fini(struct graph *graph);

#endif
