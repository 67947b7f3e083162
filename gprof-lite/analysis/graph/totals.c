/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/totals.h"

#include "analysis/graph/outermost.h"

/* The placeholders come first, and then the modules. */
static uint32_t row_of(const struct symtab *symtab, uint32_t symbol)
{
	return symbol <= SYMBOL_ID_UNKNOWN ?
		       symbol :
		       SYMBOL_ID_UNKNOWN + 1U + symtab->symbols.items[symbol].module;
}

static void add_stack_costs(struct module_totals *totals, const struct costs *costs)
{
	size_t count = costs->frames.length;
	AUTO(pointer) struct keyed_frame *keyed = XCNEWVEC(struct keyed_frame, count);
	AUTO(pointer) double *below = XCNEWVEC(double, count);

	for (size_t i = 1; i < count; i++)
		keyed[i] = (struct keyed_frame){
			costs->stacks.items[i].parent,
			row_of(costs->symtab, costs->stacks.items[i].function), false
		};
	outermost_mark(keyed, count, totals->length);
	for (size_t i = count; i-- > 1;) {
		double value = below[i] + costs->frames.items[i].self;

		below[keyed[i].parent] += value;
		if (keyed[i].is_outermost)
			totals->items[keyed[i].key].on_stack += value;
	}
}

static int by_module_cost(const void *left, const void *right)
{
	const struct module_total *a = left, *b = right;

	ORDER_BY(b->self, a->self);
	ORDER_BY(b->on_stack, a->on_stack);
	ORDER_BY(b->calls, a->calls);
	return strcmp(a->name, b->name);
}

void module_totals_init(struct module_totals *totals, const struct costs *costs)
{
	const struct symtab *symtab = costs->symtab;
	size_t kept = 0;

	totals->measure = &costs->sampling->measure;
	for (uint32_t id = 0; id <= SYMBOL_ID_UNKNOWN; id++)
		ARRAY_PUSH(*totals) =
			(struct module_total){ .name = costs->selection.filter->hides_placeholders ?
							       NULL :
							       symtab->symbols.items[id].name };
	FOR_EACH (module, symtab->modules)
		ARRAY_PUSH(*totals) = (struct module_total){
			.name = costs->selection.filter
						->hides_module[module - symtab->modules.items] ?
					NULL :
					module->name,
			.path = module->path
		};
	FOR_EACH (part, costs->parts) {
		struct module_total *total = &totals->items[row_of(symtab, part->location.symbol)];

		total->self += part->self;
		total->on_stack += part->from_bins;
		totals->total += part->self;
	}
	FOR_EACH (call, costs->calls)
		totals->items[row_of(symtab, call->callee)].calls += call->count;
	add_stack_costs(totals, costs);
	FOR_EACH (total, *totals)
		if (total->name && (total->on_stack > 0 || total->calls))
			totals->items[kept++] = *total;
	totals->length = kept;
	ARRAY_SORT(*totals, by_module_cost);
}

static int by_thread_cost(const void *left, const void *right)
{
	const struct thread_total *a = left, *b = right;

	ORDER_BY(b->self, a->self);
	ORDER_BY(b->calls, a->calls);
	ORDER_BY(a->thread->process->key, b->thread->process->key);
	ORDER_BY(a->thread->tid, b->thread->tid);
	ORDER_BY(a->thread->thread_count, b->thread->thread_count);
	return 0;
}

static void add_share(struct thread_total *total, const struct thread_share *share)
{
	total->self += share->value;
	total->first_ns = fmin(total->first_ns, share->first_ns);
	total->last_ns = fmax(total->last_ns, share->last_ns);
	total->has_times = total->first_ns <= total->last_ns;
}

void thread_totals_init(struct thread_totals *totals, const struct costs *costs, bool with_idle)
{
	size_t kept = 0;

	*totals = (struct thread_totals){ .measure = &costs->sampling->measure };
	FOR_EACH (thread, costs->selection.threads) {
		struct thread_total total = { *thread, .first_ns = INFINITY, .last_ns = -INFINITY };

		FOR_EACH (arc, (*thread)->arcs)
			total.calls += costs->has_counts ? arc->count : 0;
		ARRAY_PUSH(*totals) = total;
	}
	FOR_EACH (share, costs->shares)
		if (share->thread == NO_POSITION)
			totals->unsampled += share->value;
		else
			add_share(&totals->items[share->thread], share);
	totals->total = totals->unsampled;
	FOR_EACH (total, *totals) {
		totals->total += total->self;
		if (with_idle || total->calls || total->self > 0)
			totals->items[kept++] = *total;
	}
	totals->length = kept;
	ARRAY_SORT(*totals, by_thread_cost);
}
