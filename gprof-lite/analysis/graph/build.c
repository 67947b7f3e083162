/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/build.h"

#include "analysis/graph/passes.h"
#include "symbols/symbol_set.h"

/*
 * Returns each symbol's node, for the caller to free.  The entries of symbols without one are not
 * set.
 */
static struct node **add_functions(struct graph *graph)
{
	const struct costs *costs = graph->costs;
	const struct symtab *symtab = costs->symtab;
	struct node **nodes = XNEWVEC(struct node *, symtab->symbols.length);
	AUTO(symbol_set) struct symbol_set needed = { 0 };

	FOR_EACH (part, costs->parts)
		symbol_set_add(&needed, part->location.symbol);
	for (size_t i = 1; i < costs->stacks.length; i++)
		symbol_set_add(&needed, costs->stacks.items[i].function);
	FOR_EACH (call, costs->calls) {
		symbol_set_add(&needed, call->callee);
		if (call->caller != CALLER_OUTSIDE)
			symbol_set_add(&needed, call->caller);
	}
	if (graph->settings.with_unused)
		for (uint32_t id = 0; id < symtab->symbols.length; id++)
			if (costs_list_if_unused(costs, id))
				symbol_set_add(&needed, id);
	ARRAY_RESERVE(graph->functions, symtab->symbols.length);
	for (uint32_t id = 0; symbol_set_seek(&needed, &id); id++) {
		const struct symbol *symbol = &symtab->symbols.items[id];

		ARRAY_PUSH(graph->functions) = (struct node){
			.symbol = symbol,
			.is_hidden = !filter_shows(costs->selection.filter, symbol),
			.location = location_of_symbol(&costs->selection.locator, id)
		};
	}
	FOR_EACH (node, graph->functions)
		nodes[node->location.symbol] = node;
	return nodes;
}

/* Returns, for the caller to free, what each of the query's calls became, or NULL. */
static struct call **add_calls(struct graph *graph, struct node *const *nodes)
{
	struct call **calls = XCNEWVEC(struct call *, graph->costs->calls.length);

	ARRAY_RESERVE(graph->calls, graph->costs->calls.length);
	FOR_EACH (call, graph->costs->calls) {
		struct node *callee = nodes[call->callee];

		uint64_t shares = call->count + call->calls_inside;

		if (call->caller == call->callee) {
			callee->inner_calls += call->count;
		} else {
			callee->calls += call->count;
			callee->shares += shares;
		}
		if (call->caller == CALLER_OUTSIDE) {
			callee->outside_calls += call->count;
			continue;
		}
		ARRAY_PUSH(graph->calls) = (struct call){ .caller = nodes[call->caller],
							  .callee = callee,
							  .count = call->count,
							  .shares = shares,
							  .is_uncounted = call->may_lack_count &&
									  !call->count };
		calls[call - graph->costs->calls.items] = &ARRAY_LAST(graph->calls);
	}
	return calls;
}

static void add_rows(struct graph *graph, struct node *const *nodes)
{
	ARRAY_RESERVE(graph->rows, graph->costs->parts.length);
	FOR_EACH (part, graph->costs->parts) {
		struct node *node = nodes[part->location.symbol];
		struct row row = { .node = node, .part = part };

		/* A line's count is how often it ran, whoever called. */
		if (part->is_entry)
			row.calls = node->calls + (graph->by_line ? node->inner_calls : 0);
		node->cost.self += part->from_bins;
		graph->total += part->self;
		if (!node->is_hidden &&
		    (row.calls || part->self > 0 || graph->settings.with_unused))
			ARRAY_PUSH(graph->rows) = row;
	}
}

static struct call_list *list_of(struct call *call, bool of_callers)
{
	return of_callers ? &call->callee->callers : &call->caller->callees;
}

/*
 * Gives each function its callers or its callees, in room for all the calls.
 * Newest first, the order on which GNU gprof's cycle numbers depend.
 */
static void list_calls(struct graph *graph, struct call *calls, size_t count, bool of_callers,
		       struct call **room)
{
	FOR_EACH (node, graph->functions)
		(of_callers ? &node->callers : &node->callees)->length = 0;
	for (size_t i = 0; i < count; i++)
		list_of(&calls[i], of_callers)->length++;
	FOR_EACH (node, graph->functions) {
		struct call_list *list = of_callers ? &node->callers : &node->callees;

		list->items = room;
		room += list->length;
		list->length = 0;
	}
	for (size_t i = count; i-- > 0;) {
		struct call_list *list = list_of(&calls[i], of_callers);

		list->items[list->length++] = &calls[i];
	}
}

/* Each site takes its share of the estimate for the pair of functions. */
static void list_callers_by_site(struct graph *graph, struct call *const *calls)
{
	const struct costs *costs = graph->costs;

	ARRAY_RESERVE(graph->calls_by_site, costs->sites.length);
	FOR_EACH (site, costs->sites) {
		struct call call = *calls[site->call];

		call.cost = cost_scaled(call.cost,
					call.count ? (double)site->count / (double)call.count : 0);
		call.count = site->count;
		call.is_uncounted = site->may_lack_count && !site->count;
		call.site = &site->location;
		ARRAY_PUSH(graph->calls_by_site) = call;
	}
	graph->site_storage = XNEWVEC(struct call *, costs->sites.length);
	list_calls(graph, graph->calls_by_site.items, graph->calls_by_site.length, true,
		   graph->site_storage);
}

void graph_init(struct graph *graph, const struct costs *costs, struct graph_settings settings)
{
	*graph = (struct graph){
		.costs = costs,
		.program = costs->symtab->object->path,
		.profile = costs->profile,
		.symtab = costs->symtab,
		.sampling = costs->sampling,
		.period = costs_period(costs, costs->sampling->highest_rate),
		.by_line = costs->selection.locator.by_line,
		.by_inlining = costs->selection.locator.by_inlining,
		.has_inlined_functions = costs->selection.locator.has_inlined_functions,
		.from_bins = costs->from_bins,
		.has_classic_files = costs->profile->classic_files,
		.has_foreign = costs->profile->has_foreign,
		.has_stacks = costs->has_stacks,
		.has_counts = costs->has_counts,
		.settings = settings,
	};

	AUTO(pointer) struct node **nodes = add_functions(graph);
	AUTO(pointer) struct call **calls = add_calls(graph, nodes);

	add_rows(graph, nodes);

	size_t count = graph->calls.length;

	graph->call_storage = XNEWVEC(struct call *, 2 * count);
	list_calls(graph, graph->calls.items, count, true, graph->call_storage);
	list_calls(graph, graph->calls.items, count, false, graph->call_storage + count);

	AUTO(pointer) struct node **callees_first = cycles_find(graph);

	AUTO(stack_costs) struct stack_costs stacks;

	stack_costs_init(&stacks, graph, nodes);
	filtering_apply(graph, callees_first);
	propagate_costs(graph, callees_first);
	if (costs->selection.locator.by_line)
		list_callers_by_site(graph, calls);
	stack_costs_add(&stacks, calls);
	labels_assign(graph);
	order_graph(graph);
}

void graph_fini(struct graph *graph)
{
	FOR_EACH (node, graph->functions) {
		free(node->name);
		free(node->full_name);
	}
	FOR_EACH (row, graph->rows) {
		free(row->inlined_name);
		free(row->full_inlined_name);
	}
	free(graph->functions.items);
	free(graph->cycles.items);
	free(graph->calls.items);
	free(graph->calls_by_site.items);
	free(graph->rows.items);
	free(graph->entries.items);
	free(graph->index.items);
	free(graph->call_storage);
	free(graph->site_storage);
	free(graph->member_storage);
}
