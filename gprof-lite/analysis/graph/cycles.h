/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the groups of functions that call each other.  The search does not recurse. */
#ifndef ANALYSIS_GRAPH_CYCLES_H
#define ANALYSIS_GRAPH_CYCLES_H

#include "analysis/graph/graph.h"

/*
 * Adds the cycles to the graph, with their members and calls.  Returns, for the
 * caller to free, all functions in an order in which callees come before their
 * callers, except inside a cycle.
 */
struct node **cycles_find(struct graph *graph);

#endif
