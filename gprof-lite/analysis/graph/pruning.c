/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/pruning.h"

#include <math.h>

/* A denser graph cannot be read, and its layout takes minutes. */
enum { USUAL_NODES = 80, MOST_ARCS_PER_NODE = 2 };

/* An arc inside a cycle carries no cost, so it is weighed by its share of the calls. */
static double weight_of(const struct call *call)
{
	const struct node *callee = call->callee;
	double calls = (double)callee->calls + (double)callee->inner_calls;

	if (!call->is_inner)
		return cost_total(call->cost);
	return fmin(cost_total(call->caller->cost),
		    cost_total(callee->cost) * (calls > 0 ? (double)call->count / calls : 1));
}

static int by_weight(const void *left, const void *right)
{
	const struct call *const *a = left, *const *b = right;

	ORDER_BY(weight_of(*b), weight_of(*a));
	ORDER_BY((*b)->count, (*a)->count);
	ORDER_BY(*a, *b);
	return 0;
}

/* Each node keeps its heaviest caller, so that none floats free. */
static void choose_arcs(struct pruned_graph *pruned, const struct graph *graph,
			const bool *is_shown, size_t spare)
{
	const struct node *first = graph->functions.items;
	AUTO(pointer) bool *has_caller = XCNEWVEC(bool, graph->functions.length + 1);
	size_t kept = 0;

	FOR_EACH (call, graph->calls)
		if (is_shown[call->caller - first] && is_shown[call->callee - first])
			ARRAY_PUSH(pruned->arcs) = call;
	ARRAY_SORT(pruned->arcs, by_weight);
	FOR_EACH (arc, pruned->arcs) {
		bool *is_reached = &has_caller[(*arc)->callee - first];

		if (!*is_reached && (*arc)->caller != (*arc)->callee)
			*is_reached = true;
		else if (spare)
			spare--;
		else
			continue;
		pruned->arcs.items[kept++] = *arc;
	}
	pruned->lighter_arcs = pruned->arcs.length - kept;
	pruned->arcs.length = kept;
}

void pruned_graph_init(struct pruned_graph *pruned, const struct graph *graph, size_t most_nodes)
{
	const struct symbol *profiler = &graph->symtab->symbols.items[SYMBOL_ID_PROFILER];
	AUTO(pointer) bool *is_shown = XCNEWVEC(bool, graph->functions.length + 1);
	size_t most = most_nodes ? most_nodes : USUAL_NODES;

	*pruned = (struct pruned_graph){ 0 };
	FOR_EACH (entry, graph->entries)
		if ((*entry)->symbol == profiler) {
			pruned->profiler = (*entry)->cost.self;
		} else if ((*entry)->symbol && pruned->nodes.length < most) {
			ARRAY_PUSH(pruned->nodes) = *entry;
			is_shown[*entry - graph->functions.items] = true;
		}
	choose_arcs(pruned, graph, is_shown, (MOST_ARCS_PER_NODE - 1) * most);
}

void pruned_graph_fini(struct pruned_graph *pruned)
{
	free(pruned->nodes.items);
	free(pruned->arcs.items);
}
