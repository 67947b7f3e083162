/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The flat profile and the call graph, with everything in report order. */
#ifndef ANALYSIS_GRAPH_GRAPH_H
#define ANALYSIS_GRAPH_GRAPH_H

#include "query/costs.h"
#include "symbols/names.h"

struct cost {
	double self, children;
};

struct call {
	struct node *caller, *callee;
	uint64_t count;
	uint64_t shares; /* of its callee's estimated cost: its count, or if inlined the calls in it
			  */
	bool is_uncounted; /* its count of 0 stands for an unknown one */
	bool is_inner; /* to itself, or inside a cycle; it carries no cost */
	struct cost cost; /* the share of the callee's cost that this caller is charged */
	const struct location *site; /* in a list of callers by line; else NULL */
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

/* A function that has samples or takes part in a call, or a cycle as a whole. */
struct node {
	/* The fields that the entries of other nodes show come first, to share a cache line. */
	const struct symbol *symbol; /* NULL for a cycle */
	char *name; /* as shown */
	struct node *cycle; /* of which it is a member, or NULL */
	uint64_t calls; /* from elsewhere, the outside included */
	uint32_t entry_number;
	bool is_selected; /* no option denies it an entry */

	bool name_has_file, is_hidden;
	char *full_name; /* NULL unless names are short */
	uint32_t name_rank;
	uint32_t cycle_number;
	double weight; /* the share of its cost that counts in the call graph; see filtering.c */
	struct cost cost, weighted;
	struct cost rootless; /* the cost of stacks that are cut here, for its callers to share */
	uint64_t shares; /* as in a call, for all that come from elsewhere */
	uint64_t inner_calls; /* to itself, or between a cycle's members */
	uint64_t outside_calls; /* from code that is not in the executable */
	struct call_list callers, callees;
	struct node_list members;
	struct location location;
};

/* A line of the flat profile. */
struct row {
	const struct node *node;
	const struct part *part;
	char *inlined_name; /* as shown; NULL unless the part is inlined */
	char *full_inlined_name; /* NULL unless names are short */
	uint64_t calls;
};

struct graph_settings {
	enum name_form name_form;
	bool shows_positions; /* the report adds files and lines, which tell namesakes apart */
	bool with_unused;
	size_t top; /* the most rows and entries; 0 for all */
};

struct graph {
	const struct costs *costs;
	/* These are the query's, and are here so that writers need nothing but the graph. */
	const char *program;
	const struct profile *profile;
	const struct symtab *symtab;
	const struct sampling *sampling;
	double period; /* the least that one sample stands for, or 0 */
	bool by_line, by_inlining, has_inlined_functions, has_stacks, has_counts;
	bool has_classic_files, has_foreign; /* as in the profile */

	struct graph_settings settings;
	double total, weighted_total;
	double from_bins; /* the part of the total whose callers are estimated */

	ARRAY(struct node) functions; /* by address */
	ARRAY(struct node) cycles; /* by number */
	ARRAY(struct call) calls, calls_by_site; /* oldest first */

	ARRAY(struct row) rows;
	ARRAY(struct node *) entries, index;

	struct call **call_storage, **site_storage;
	struct node **member_storage;
};

static inline const char *node_full_name(const struct node *node)
{
	return node->full_name ? node->full_name : node->name;
}

static inline const char *row_full_name(const struct row *row)
{
	if (row->full_inlined_name)
		return row->full_inlined_name;
	return row->inlined_name ? row->inlined_name : node_full_name(row->node);
}

/* Returns NULL if the symbol has no node. */
static inline const struct node *graph_find_node(const struct graph *graph, uint32_t symbol)
{
	const struct node *nodes = graph->functions.items;
	size_t low = 0, high = graph->functions.length;

	BISECT(low, high, middle, nodes[middle].location.symbol < symbol);
	return low < graph->functions.length && nodes[low].location.symbol == symbol ? &nodes[low] :
										       NULL;
}

/* The full name for code that is inlined in the node, from that function.  The caller frees it. */
char *inlined_code_name(const struct graph *graph, const struct node *node, const char *function);

static inline double cost_total(struct cost cost)
{
	return cost.self + cost.children;
}

static inline struct cost cost_scaled(struct cost cost, double factor)
{
	return (struct cost){ cost.self * factor, cost.children * factor };
}

/* When costs are propagated, a cycle stands in for each of its members. */
static inline struct node *node_or_its_cycle(struct node *node)
{
	return node->cycle ? node->cycle : node;
}

#endif
