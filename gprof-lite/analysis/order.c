/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/order.h"

#define NODE_AT(place) (*(struct node *const *)(place))
#define CALL_AT(place) (*(struct call *const *)(place))

/* Rounding in the shares must not decide between times that are equal. */
static double settled(double time_ns)
{
	enum { STEPS_PER_NS = 16 };

	return time_ns < (double)(INT64_MAX / STEPS_PER_NS) ?
		       (double)(int64_t)(time_ns * STEPS_PER_NS + 0.5) /
			       STEPS_PER_NS :
		       time_ns;
}

/* Functions lie in one array by address, and cycles in another by number. */
static int by_name(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(!a->symbol, !b->symbol);
	if (a->symbol) {
		int order = strcmp(a->symbol->name, b->symbol->name);

		ORDER_BY(order, 0);
	}
	ORDER_BY(a, b);
	return 0;
}

static int by_self_time(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(settled(b->self_ns), settled(a->self_ns));
	ORDER_BY(b->calls, a->calls);
	return by_name(left, right);
}

static int by_total_time(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(settled(node_total_ns(b)), settled(node_total_ns(a)));
	ORDER_BY(!b->symbol, !a->symbol);
	if (a->symbol) {
		ORDER_BY(a->symbol->name[0] == '_', b->symbol->name[0] == '_');
		ORDER_BY(b->calls, a->calls);
	}
	return by_name(left, right);
}

/* While members are sorted, entry_number is the order in which they joined. */
static int by_member_time(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(settled(node_total_ns(b)), settled(node_total_ns(a)));
	ORDER_BY(b->calls + b->inner_calls, a->calls + a->inner_calls);
	ORDER_BY(a->entry_number, b->entry_number);
	return 0;
}

static int compare_weights(const struct call *a, const struct call *b)
{
	ORDER_BY(a->caller != a->callee, b->caller != b->callee);
	ORDER_BY(!call_is_inner(a), !call_is_inner(b));
	ORDER_BY(settled(a->self_ns + a->children_ns),
		 settled(b->self_ns + b->children_ns));
	ORDER_BY(a->count, b->count);
	return 0;
}

static int lightest_first(const void *left, const void *right)
{
	int order = compare_weights(CALL_AT(left), CALL_AT(right));

	ORDER_BY(order, 0);
	ORDER_BY(CALL_AT(left), CALL_AT(right));
	return 0;
}

static int heaviest_first(const void *left, const void *right)
{
	int order = compare_weights(CALL_AT(left), CALL_AT(right));

	ORDER_BY(0, order);
	ORDER_BY(CALL_AT(left), CALL_AT(right));
	return 0;
}

static void order_members(struct node *cycle)
{
	uint32_t joined = 0;

	FOR_EACH (member, cycle->members)
		(*member)->entry_number = joined++;
	ARRAY_SORT(cycle->members, by_member_time);
}

void order_graph(struct graph *graph, bool with_unused)
{
	uint32_t entry_number = 0;

	FOR_EACH (node, graph->functions) {
		if (with_unused || node->self_ns > 0 || node->calls)
			ARRAY_PUSH(graph->flat_rows) = node;
		ARRAY_PUSH(graph->entries) = node;
		ARRAY_SORT(node->callers, lightest_first);
		ARRAY_SORT(node->callees, heaviest_first);
	}
	FOR_EACH (cycle, graph->cycles) {
		ARRAY_PUSH(graph->entries) = cycle;
		order_members(cycle);
	}
	ARRAY_SORT(graph->flat_rows, by_self_time);
	ARRAY_SORT(graph->entries, by_total_time);
	FOR_EACH (entry, graph->entries) {
		(*entry)->entry_number = ++entry_number;
		ARRAY_PUSH(graph->index) = *entry;
	}
	ARRAY_SORT(graph->index, by_name);
}
