/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/totals.h"

#include "analysis/graph/outermost.h"
#include "query/query.h"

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

/* Fills in when the thread had its first and last samples in the range. */
static void find_time_span(struct thread_total *total, const struct series *series,
			   struct time_range range)
{
	FOR_EACH (moment, series->moments) {
		if (!time_range_has(range,
				    process_time_in_run(total->thread->process, moment->time_ns)))
			continue;
		if (!total->has_times || moment->time_ns < total->first_ns)
			total->first_ns = moment->time_ns;
		if (moment->time_ns > total->last_ns)
			total->last_ns = moment->time_ns;
		total->has_times = true;
	}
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

/* The symspecs do not apply to threads, so this goes back to the thread's own samples and arcs. */
static struct thread_total total_of_thread(const struct costs *costs, const struct thread *thread)
{
	struct time_range range = costs->selection.settings->range;
	const struct series *series = &thread->series[costs->measure];
	AUTO(pointer) struct sample *samples = query_samples(thread, series, range);
	struct thread_total total = { .thread = thread };

	for (size_t i = 0; i < series->samples.length; i++)
		total.self += samples[i].value;
	FOR_EACH (arc, thread->arcs)
		total.calls += costs->has_counts ? arc->count : 0;
	find_time_span(&total, series, range);
	return total;
}

static void add_narrowed_threads(struct thread_totals *totals, const struct costs *costs)
{
	FOR_EACH (thread, costs->selection.threads)
		ARRAY_PUSH(*totals) = (struct thread_total){ .thread = *thread };
	FOR_EACH (sample, costs->samples)
		if (sample->thread == NO_POSITION)
			totals->unsampled += sample->value;
		else
			totals->items[sample->thread].self += sample->value;
}

static void add_whole_threads(struct thread_totals *totals, const struct costs *costs)
{
	const struct selection *selection = &costs->selection;

	FOR_EACH (thread, selection->threads)
		ARRAY_PUSH(*totals) = total_of_thread(costs, *thread);
	if (selection->with_unattributed && time_range_is_whole(selection->settings->range))
		totals->unsampled = costs->sampling->unsampled;
}

void thread_totals_init(struct thread_totals *totals, const struct costs *costs, bool with_idle)
{
	size_t kept = 0;

	*totals = (struct thread_totals){ .measure = &costs->sampling->measure };
	if (costs->is_narrowed)
		add_narrowed_threads(totals, costs);
	else
		add_whole_threads(totals, costs);
	totals->total = totals->unsampled;
	FOR_EACH (total, *totals) {
		totals->total += total->self;
		if (with_idle || total->calls || total->self > 0)
			totals->items[kept++] = *total;
	}
	totals->length = kept;
	ARRAY_SORT(*totals, by_thread_cost);
}
