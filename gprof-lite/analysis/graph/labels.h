/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names the functions of a report, so that no two can be taken for one. */
#ifndef ANALYSIS_GRAPH_LABELS_H
#define ANALYSIS_GRAPH_LABELS_H

#include "analysis/graph/graph.h"

/* Sets the name of each node, and its rank by mangled name and then by address. */
void labels_assign(struct graph *graph);

#endif
