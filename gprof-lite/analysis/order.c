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

static int by_name(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(a->cycle_number, b->cycle_number);
	ORDER_BY(a->name_rank, b->name_rank);
	return 0;
}

static const char *mangled_name(const struct row *row)
{
	return row->part->place.inlined ? row->part->place.inlined :
					  row->node->symbol->name;
}

static int by_self_time(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	ORDER_BY(settled(b->part->self_ns), settled(a->part->self_ns));
	ORDER_BY(b->calls, a->calls);
	if (a->inlined_name || b->inlined_name) {
		int order = strcmp(mangled_name(a), mangled_name(b));

		ORDER_BY(order, 0);
	}
	ORDER_BY(a->node->name_rank, b->node->name_rank);
	ORDER_BY(a->part->place.low, b->part->place.low);
	return 0;
}

static int by_total_time(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(settled(times_total_ns(b->weighted)),
		 settled(times_total_ns(a->weighted)));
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

	ORDER_BY(settled(times_total_ns(b->weighted)),
		 settled(times_total_ns(a->weighted)));
	ORDER_BY(b->calls + b->inner_calls, a->calls + a->inner_calls);
	ORDER_BY(a->entry_number, b->entry_number);
	return 0;
}

static int compare_weights(const struct call *a, const struct call *b)
{
	ORDER_BY(a->caller != a->callee, b->caller != b->callee);
	ORDER_BY(!call_is_inner(a), !call_is_inner(b));
	ORDER_BY(settled(times_total_ns(a->times)),
		 settled(times_total_ns(b->times)));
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

static void order_rows(struct graph *graph)
{
	ARRAY_SORT(graph->rows, by_self_time);
	while (graph->settings.top && graph->rows.length > graph->settings.top)
		free(graph->rows.items[--graph->rows.length].inlined_name);
}

/* As in GNU gprof, except that main has one even in a run without samples. */
static bool merits_entry(const struct graph *graph, const struct node *node)
{
	return graph->settings.with_unused || node->calls ||
	       node->inner_calls || times_total_ns(node->weighted) > 0 ||
	       (node->symbol && node->weight > 0 &&
		!strcmp(node->symbol->name, "main"));
}

static bool merits_index(const struct graph *graph, const struct node *node)
{
	if (graph->settings.top)
		return node->is_selected && merits_entry(graph, node);
	return graph->settings.with_unused || !node->symbol || node->calls ||
	       node->times.self_ns > 0;
}

/* All have a number, but only some keep their place in the list. */
static void choose_entries(struct graph *graph)
{
	size_t top = graph->settings.top, kept = 0;
	uint32_t entry_number = 0;

	FOR_EACH (entry, graph->entries) {
		struct node *node = *entry;

		node->entry_number = ++entry_number;
		if (top && kept == top)
			node->is_selected = false;
		if (merits_index(graph, node))
			ARRAY_PUSH(graph->index) = node;
		if (node->is_selected && merits_entry(graph, node))
			graph->entries.items[kept++] = node;
	}
	graph->entries.length = kept;
}

void order_graph(struct graph *graph)
{
	order_rows(graph);
	FOR_EACH (node, graph->functions)
		ARRAY_PUSH(graph->entries) = node;
	FOR_EACH (cycle, graph->cycles) {
		ARRAY_PUSH(graph->entries) = cycle;
		order_members(cycle);
	}
	ARRAY_SORT(graph->entries, by_total_time);
	choose_entries(graph);
	FOR_EACH (entry, graph->entries) {
		ARRAY_SORT((*entry)->callers, lightest_first);
		ARRAY_SORT((*entry)->callees, heaviest_first);
	}
	ARRAY_SORT(graph->index, by_name);
}
