/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph.h"

#include "analysis/cycles.h"
#include "analysis/order.h"
#include "analysis/propagate.h"
#include "symbols/names.h"

/* Returns, for the caller to free, each symbol's place in functions plus 1. */
static uint32_t *add_functions(struct graph *graph, const struct tally *tally,
			       bool with_unused)
{
	const struct symtab *symtab = tally->symtab;
	uint32_t *places = XCNEWVEC(uint32_t, symtab->symbols.length);

	FOR_EACH (call, tally->calls) {
		places[call->callee] = 1;
		if (call->caller != CALLER_OUTSIDE)
			places[call->caller] = 1;
	}
	for (size_t id = 0; id < symtab->symbols.length; id++) {
		const struct symbol *symbol = &symtab->symbols.items[id];

		if (!places[id] && tally->self_ns[id] <= 0 &&
		    !(with_unused && symbol->kind == SYMBOL_FUNCTION))
			continue;
		ARRAY_PUSH(graph->functions) = (struct node){
			.symbol = symbol,
			.name = symbol_display_name(symtab, symbol),
			.file = symbol_display_file(symtab, symbol),
			.self_ns = tally->self_ns[id],
		};
		places[id] = (uint32_t)graph->functions.length;
		graph->total_ns += tally->self_ns[id];
	}
	return places;
}

static void add_calls(struct graph *graph, const struct tally *tally,
		      const uint32_t *places)
{
	FOR_EACH (call, tally->calls) {
		struct node *callee =
			&graph->functions.items[places[call->callee] - 1];

		if (call->caller == call->callee)
			callee->inner_calls += call->count;
		else
			callee->calls += call->count;
		if (call->caller == CALLER_OUTSIDE) {
			callee->outside_calls += call->count;
			continue;
		}

		struct node *caller =
			&graph->functions.items[places[call->caller] - 1];

		ARRAY_PUSH(graph->calls) = (struct call){
			.caller = caller, .callee = callee, .count = call->count
		};
		caller->callees.length++;
		callee->callers.length++;
	}
}

/* The list has its final length; it is left empty, with room for that many. */
static void give_storage(struct call_list *list, struct call ***storage)
{
	list->items = *storage;
	*storage += list->length;
	list->length = 0;
}

/* Newest first, the order on which GNU gprof's cycle numbers depend. */
static void list_calls(struct graph *graph)
{
	struct call **storage = XNEWVEC(struct call *, 2 * graph->calls.length);

	graph->call_storage = storage;
	FOR_EACH (node, graph->functions) {
		give_storage(&node->callers, &storage);
		give_storage(&node->callees, &storage);
	}
	for (size_t i = graph->calls.length; i-- > 0;) {
		struct call *call = &graph->calls.items[i];
		struct call_list *callees = &call->caller->callees;
		struct call_list *callers = &call->callee->callers;

		callees->items[callees->length++] = call;
		callers->items[callers->length++] = call;
	}
}

void graph_init(struct graph *graph, const struct tally *tally,
		bool with_unused)
{
	*graph = (struct graph){
		.unit = tally->unit,
		.rate = tally->highest_rate,
		.bin_width = tally->bin_width,
	};

	AUTO(pointer)
	uint32_t *places = add_functions(graph, tally, with_unused);

	add_calls(graph, tally, places);
	list_calls(graph);

	AUTO(pointer) struct node **callees_first = cycles_find(graph);

	propagate_times(graph, callees_first);
	order_graph(graph, with_unused);
}

void graph_fini(struct graph *graph)
{
	FOR_EACH (node, graph->functions) {
		free(node->name);
		free(node->file);
	}
	free(graph->functions.items);
	free(graph->cycles.items);
	free(graph->calls.items);
	free(graph->flat_rows.items);
	free(graph->entries.items);
	free(graph->index.items);
	free(graph->call_storage);
	free(graph->member_storage);
}
