/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Chooses what each report lists and in which order, as GNU gprof does.  Every
 * order is total, so that the same input always gives the same report.
 */
#include "analysis/graph/passes.h"

#include "base/keys.h"

#define NODE_AT(item) (*(struct node *const *)(item))

/* A sort key that rises with the value.  It is coarse, so that rounding errors decide no ties. */
static uint64_t settled(double value)
{
	enum { STEPS_PER_VALUE = 16 };
	double steps = value * STEPS_PER_VALUE;
	uint64_t bits;

	if (steps < (double)INT64_MAX)
		steps = (double)(int64_t)(steps + 0.5);
	/* The bits of numbers that are not negative are in their order. */
	memcpy(&bits, &steps, sizeof(bits));
	return bits;
}

/* While members are sorted, entry_number is the order in which they joined. */
static int by_member_cost(const void *left, const void *right)
{
	const struct node *a = NODE_AT(left), *b = NODE_AT(right);

	ORDER_BY(settled(cost_total(b->weighted)), settled(cost_total(a->weighted)));
	ORDER_BY(b->calls + b->inner_calls, a->calls + a->inner_calls);
	ORDER_BY(a->entry_number, b->entry_number);
	return 0;
}

/* The costliest comes first; then cycles, names without an underscore, and the most calls. */
static struct key entry_key(struct node *node)
{
	uint64_t time = ~settled(cost_total(node->weighted));

	if (!node->symbol)
		return (struct key){ { time << 1, 0, 0 }, node };
	return (struct key){ { time << 1 | (node->symbol->name[0] == '_'), ~node->calls,
			       (uint64_t)node->name_rank + 1 },
			     node };
}

/* A call of itself is the lightest, and then those inside a cycle. */
static struct key call_key(struct call *call, bool heaviest_first)
{
	uint64_t flip = heaviest_first ? UINT64_MAX : 0;
	uint64_t kind = (uint64_t)(call->caller != call->callee) + !call->is_inner;

	return (struct key){
		{ kind ^ flip, settled(cost_total(call->cost)) ^ flip, call->count ^ flip }, call
	};
}

static void order_calls(struct call_list *calls, bool heaviest_first, struct keys *keys)
{
	if (calls->length < 2)
		return;
	keys->length = 0;
	FOR_EACH (call, *calls)
		ARRAY_PUSH(*keys) = call_key(*call, heaviest_first);
	keys_sort(keys);
	for (size_t i = 0; i < calls->length; i++)
		calls->items[i] = keys->items[i].item;
}

static void order_members(struct node *cycle)
{
	uint32_t joined = 0;

	FOR_EACH (member, cycle->members)
		(*member)->entry_number = joined++;
	ARRAY_SORT(cycle->members, by_member_cost);
}

static const char *mangled_name(const struct row *row)
{
	return row->part->location.inlined ? row->part->location.inlined : row->node->symbol->name;
}

static int by_name_and_address(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = strcmp(mangled_name(a), mangled_name(b));

	ORDER_BY(order, 0);
	ORDER_BY(a->node->name_rank, b->node->name_rank);
	ORDER_BY(a->part->location.low, b->part->location.low);
	return 0;
}

/* The costliest row comes first, then the one with the most calls, and then they go by name. */
static void order_rows(struct graph *graph, struct keys *keys)
{
	size_t size = graph->rows.length * sizeof(*graph->rows.items);
	/* Only whole functions have their names ranked already. */
	bool is_ranked = !locator_divides_functions(&graph->costs->selection.locator);

	if (!size)
		return;
	if (!is_ranked)
		ARRAY_SORT(graph->rows, by_name_and_address);

	AUTO(pointer) struct row *rows = xmemdup(graph->rows.items, size, size);

	for (struct row *row = rows; row < rows + graph->rows.length; row++)
		ARRAY_PUSH(*keys) = (struct key){ { ~settled(row->part->self), ~row->calls,
						    is_ranked ? row->node->name_rank : 0 },
						  row };
	keys_sort(keys);
	for (size_t i = 0; i < keys->length; i++)
		graph->rows.items[i] = *(struct row *)keys->items[i].item;
	while (graph->settings.top && graph->rows.length > graph->settings.top)
		free(graph->rows.items[--graph->rows.length].inlined_name);
}

/* The rule is GNU gprof's, except that main has an entry even in a run without samples. */
static bool merits_entry(const struct graph *graph, const struct node *node)
{
	return graph->settings.with_unused || node->calls || node->inner_calls ||
	       cost_total(node->weighted) > 0 ||
	       (node->symbol && node->weight > 0 && !strcmp(node->symbol->name, "main"));
}

static bool is_hidden(const struct node *node)
{
	FOR_EACH (member, node->members)
		if (!(*member)->is_hidden)
			return false;
	return node->is_hidden || !node->symbol;
}

static bool merits_index(const struct graph *graph, const struct node *node)
{
	if (is_hidden(node))
		return false;
	if (graph->settings.top || graph->has_stacks)
		return (node->is_selected || !graph->settings.top) && merits_entry(graph, node);
	return graph->settings.with_unused || !node->symbol || node->calls || node->cost.self > 0;
}

/* Every node gets a number, but only some get an entry. */
static void choose_entries(struct graph *graph, const struct keys *keys)
{
	size_t top = graph->settings.top;
	uint32_t entry_number = 0;

	FOR_EACH (key, *keys) {
		struct node *node = key->item;

		node->entry_number = ++entry_number;
		if ((top && graph->entries.length == top) || is_hidden(node))
			node->is_selected = false;
		if (node->is_selected && merits_entry(graph, node))
			ARRAY_PUSH(graph->entries) = node;
	}
}

static void fill_index(struct graph *graph)
{
	AUTO(pointer) struct node **by_name = XNEWVEC(struct node *, graph->functions.length);

	FOR_EACH (node, graph->functions)
		by_name[node->name_rank] = merits_index(graph, node) ? node : NULL;
	for (size_t i = 0; i < graph->functions.length; i++)
		if (by_name[i])
			ARRAY_PUSH(graph->index) = by_name[i];
	FOR_EACH (cycle, graph->cycles)
		if (merits_index(graph, cycle))
			ARRAY_PUSH(graph->index) = cycle;
}

void order_graph(struct graph *graph)
{
	AUTO(keys) struct keys keys = { 0 };

	order_rows(graph, &keys);
	keys.length = 0;
	FOR_EACH (node, graph->functions)
		ARRAY_PUSH(keys) = entry_key(node);
	FOR_EACH (cycle, graph->cycles) {
		ARRAY_PUSH(keys) = entry_key(cycle);
		order_members(cycle);
	}
	keys_sort(&keys);
	choose_entries(graph, &keys);
	fill_index(graph);
	FOR_EACH (node, graph->functions) {
		order_calls(&node->callers, false, &keys);
		order_calls(&node->callees, true, &keys);
	}
}
