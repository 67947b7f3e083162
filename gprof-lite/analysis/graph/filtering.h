/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Passes the verdicts of symspecs down the call graph, from callers to callees.  They decide which
 * functions get an entry, and give each a weight: the share of its cost that counts.
 */
#ifndef ANALYSIS_GRAPH_FILTERING_H
#define ANALYSIS_GRAPH_FILTERING_H

#include "analysis/graph/graph.h"

/* The nodes are in the order that cycles_find returns. */
void filtering_apply(struct graph *graph, struct node *const *callees_first);

#endif
