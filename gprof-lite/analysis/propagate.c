/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/propagate.h"

static void sum_cycle(struct node *cycle)
{
	FOR_EACH (place, cycle->members) {
		const struct node *member = *place;

		cycle->self_ns += member->self_ns;
		cycle->outside_calls += member->outside_calls;
		cycle->calls += member->outside_calls;
		FOR_EACH (call, member->callers) {
			if (!call_is_inner(*call))
				cycle->calls += (*call)->count;
			else if ((*call)->caller != member)
				cycle->inner_calls += (*call)->count;
		}
	}
}

static void charge_caller(struct call *call)
{
	const struct node *callee = node_or_its_cycle(call->callee);

	if (call_is_inner(call) || !call->count)
		return;

	double share = (double)call->count / (double)callee->calls;

	call->self_ns = callee->self_ns * share;
	call->children_ns = callee->children_ns * share;
	call->caller->children_ns += call->self_ns + call->children_ns;
	if (call->caller->cycle)
		call->caller->cycle->children_ns += call->self_ns +
						    call->children_ns;
}

void propagate_times(struct graph *graph, struct node *const *callees_first)
{
	FOR_EACH (cycle, graph->cycles)
		sum_cycle(cycle);
	for (size_t i = 0; i < graph->functions.length; i++)
		FOR_EACH (call, callees_first[i]->callees)
			charge_caller(*call);
}
