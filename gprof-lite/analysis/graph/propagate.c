/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/propagate.h"

static void weigh_self(struct node *node)
{
	node->weighted.self_ns = node->weight * node->times.self_ns;
}

static void add_children(struct node *node, double time_ns, double weight)
{
	node->times.children_ns += time_ns;
	node->weighted.children_ns += weight * time_ns;
}

static void charge_caller(struct call *call)
{
	struct node *caller = call->caller;
	const struct node *callee = node_or_its_cycle(call->callee);

	if (call->is_inner || !call->count || caller->weight <= 0 || call->callee->weight <= 0)
		return;

	struct times whole = { callee->times.self_ns + callee->rootless.self_ns,
			       callee->times.children_ns + callee->rootless.children_ns };
	struct times share = times_scaled(whole, (double)call->count / (double)callee->calls);

	call->times = times_scaled(share, caller->weight);
	add_children(caller, times_total_ns(share), caller->weight);
	if (caller->cycle)
		add_children(caller->cycle, times_total_ns(share), caller->weight);
}

void propagate_times(struct graph *graph, struct node *const *callees_first)
{
	FOR_EACH (node, graph->functions) {
		weigh_self(node);
		graph->weighted_total_ns += node->weighted.self_ns;
		if (node->cycle && node->weight > 0)
			node->cycle->times.self_ns += node->times.self_ns;
	}
	FOR_EACH (cycle, graph->cycles)
		weigh_self(cycle);
	for (size_t i = 0; i < graph->functions.length; i++)
		FOR_EACH (call, callees_first[i]->callees)
			charge_caller(*call);
}
