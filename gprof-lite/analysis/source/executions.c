/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/source/executions.h"

#include "query/inlined_copies.h"

static int by_address(const void *left, const void *right)
{
	const struct execution *a = left, *b = right;

	ORDER_BY(a->address, b->address);
	ORDER_BY(a->is_block, b->is_block);
	return 0;
}

static int by_position(const void *left, const void *right)
{
	const struct execution *a = left, *b = right;
	int order = strcmp(a->location.path ? a->location.path : "",
			   b->location.path ? b->location.path : "");

	ORDER_BY(order, 0);
	ORDER_BY(a->location.line, b->location.line);
	return by_address(left, right);
}

static int by_count(const void *left, const void *right)
{
	const struct execution *a = left, *b = right;

	ORDER_BY(b->count, a->count);
	return by_position(left, right);
}

static void add(struct executions *executions, const struct costs *costs, enum topic topic,
		struct execution execution)
{
	execution.symbol = location_symbol(&costs->selection.locator, &execution.location);
	execution.module = symbol_module(costs->symtab, execution.symbol);
	if (filter_keeps(costs->selection.filter, topic, &execution.location))
		ARRAY_PUSH(*executions) = execution;
}

/* With a profile of another runtime every function has a count, as in GNU gprof. */
static bool shows_zero(const struct costs *costs, const struct hooks *hooks, uint32_t id)
{
	const struct symtab *symtab = costs->symtab;

	return symbol_is_listable(symtab, &symtab->symbols.items[id]) &&
	       ((costs->profile->has_foreign && !costs->profile->is_launched) ||
		hooks_prove_unused(hooks, id));
}

void executions_init(struct executions *executions, const struct costs *costs, enum topic topic,
		     bool with_recursion)
{
	const struct locator *locator = &costs->selection.locator;
	const struct symtab *symtab = locator->symtab;
	AUTO(pointer) uint64_t *calls = XCNEWVEC(uint64_t, symtab->symbols.length);
	/* One that ran uncounted, as main does under glibc, must not be given a count of 0. */
	AUTO(pointer) bool *has_run = XCNEWVEC(bool, symtab->symbols.length);
	AUTO(hooks) struct hooks hooks;
	AUTO(symbol_set) struct symbol_set only_inlined = { 0 };

	hooks_init(&hooks, costs);
	inlined_copies_find(&only_inlined, costs, &hooks);
	*executions = (struct executions){ 0 };
	FOR_EACH (part, costs->parts)
		has_run[part->location.symbol] |= part->self > part->from_bins;
	FOR_EACH (call, costs->calls) {
		if (with_recursion || call->caller != call->callee)
			calls[call->callee] += call->count;
		if (call->count && call->caller != CALLER_OUTSIDE)
			has_run[call->caller] = true;
	}
	for (uint32_t id = 0; id < symtab->symbols.length; id++)
		if (calls[id] || (!has_run[id] && !symbol_set_has(&only_inlined, id) &&
				  shows_zero(costs, &hooks, id)))
			add(executions, costs, topic,
			    (struct execution){
				    .location = location_of_symbol(locator, id),
				    .address = symtab->symbols.items[id].address,
				    .count = calls[id],
			    });
	FOR_EACH (block, costs->profile->blocks) {
		struct location location = { .symbol = SYMBOL_ID_UNKNOWN };

		if (symtab_find(symtab, block->address))
			location_from(locator, block->address, &location);
		add(executions, costs, topic,
		    (struct execution){ .location = location,
					.address = block->address,
					.count = block->count,
					.is_block = true });
	}
	ARRAY_SORT(*executions, by_address);
}

void executions_fini(struct executions *executions)
{
	free(executions->items);
}

void executions_order(struct executions *executions, bool with_unused, size_t top)
{
	ARRAY_SORT(*executions, by_count);
	if (top && executions->length > top)
		executions->length = top;
	while (!with_unused && executions->length && !ARRAY_LAST(*executions).count)
		executions->length--;
	ARRAY_SORT(*executions, by_position);
}
