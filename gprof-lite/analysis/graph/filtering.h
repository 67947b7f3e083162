/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Passes the user's choices down the call graph: which functions get an entry,
 * and how much of their time counts.
 */
#ifndef ANALYSIS_GRAPH_FILTERING_H
#define ANALYSIS_GRAPH_FILTERING_H

#include "analysis/graph/graph.h"

/* The order is the one from cycles_find. */
void filtering_apply(struct graph *graph, struct node *const *callees_first);

#endif
