/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Chooses what each report lists and in which order, as GNU gprof does.  Every
 * order is total, so that the same input always gives the same report.
 */
#ifndef ANALYSIS_GRAPH_ORDER_H
#define ANALYSIS_GRAPH_ORDER_H

#include "analysis/graph/graph.h"

void order_graph(struct graph *graph);

#endif
