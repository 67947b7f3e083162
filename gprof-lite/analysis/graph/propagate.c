/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Estimates the cost of each function's descendants, by sharing a callee's cost among its callers
 * in proportion to their calls.  This is only for samples that have no stacks, or whose stacks are
 * cut.
 */
#include "analysis/graph/passes.h"

static void add_children(struct node *node, double value, double weight)
{
	node->cost.children += value;
	node->weighted.children += weight * value;
}

static void charge_caller(struct call *call)
{
	struct node *caller = call->caller;
	const struct node *callee = node_or_its_cycle(call->callee);

	if (call->is_inner || !call->shares || caller->weight <= 0 || call->callee->weight <= 0)
		return;

	struct cost whole = { callee->cost.self + callee->rootless.self,
			      callee->cost.children + callee->rootless.children };
	struct cost share = cost_scaled(whole, (double)call->shares / (double)callee->shares);

	call->cost = cost_scaled(share, caller->weight);
	add_children(caller, cost_total(share), caller->weight);
	if (caller->cycle)
		add_children(caller->cycle, cost_total(share), caller->weight);
}

void propagate_costs(struct graph *graph, struct node *const *callees_first)
{
	FOR_EACH (node, graph->functions) {
		node->weighted.self = node->weight * node->cost.self;
		graph->weighted_total += node->weighted.self;
		if (node->cycle && node->weight > 0)
			node->cycle->cost.self += node->cost.self;
	}
	FOR_EACH (cycle, graph->cycles)
		cycle->weighted.self = cycle->weight * cycle->cost.self;
	for (size_t i = 0; i < graph->functions.length; i++)
		FOR_EACH (call, callees_first[i]->callees)
			charge_caller(*call);
}
