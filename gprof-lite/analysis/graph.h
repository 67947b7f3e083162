/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The call graph, with times propagated and everything in report order.  This
 * is all that the reports read.
 */
#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H

#include "analysis/tally.h"

struct call {
	struct node *caller, *callee;
	uint64_t count;
	double self_ns,
		children_ns; /* the callee's, that this caller is charged */
};

/* Lists whose storage belongs to the graph. */
struct call_list {
	struct call **items;
	size_t length;
};

struct node_list {
	struct node **items;
	size_t length;
};

/* A function that has time or takes part in a call, or a cycle as a whole. */
struct node {
	const struct symbol *symbol; /* NULL for a cycle */
	char *name, *file; /* as shown; the file may be NULL */
	double self_ns, children_ns;
	uint64_t calls; /* from elsewhere, the outside included */
	uint64_t inner_calls; /* to itself, or between a cycle's members */
	uint64_t outside_calls; /* from code that is not in the executable */
	struct call_list callers, callees;
	struct node *cycle; /* of which it is a member, or NULL */
	struct node_list members;
	uint32_t cycle_number;
	uint32_t entry_number;
};

struct graph {
	struct unit unit;
	uint32_t rate; /* 0 without a histogram */
	uint64_t bin_width;
	double total_ns;

	ARRAY(struct node) functions; /* by address */
	ARRAY(struct node) cycles; /* by number */
	ARRAY(struct call) calls; /* oldest first */

	ARRAY(struct node *) flat_rows, entries, index;

	struct call **call_storage;
	struct node **member_storage;
};

/* The tally's symbols must outlive the graph. */
void graph_init(struct graph *graph, const struct tally *tally,
		bool with_unused);
void graph_fini(struct graph *graph);

static inline double node_total_ns(const struct node *node)
{
	return node->self_ns + node->children_ns;
}

/* What takes the node's place when time is propagated. */
static inline struct node *node_or_its_cycle(struct node *node)
{
	return node->cycle ? node->cycle : node;
}

/* Such a call carries no time. */
static inline bool call_is_inner(const struct call *call)
{
	return node_or_its_cycle(call->caller) ==
	       node_or_its_cycle(call->callee);
}

#endif
