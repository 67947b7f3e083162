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

static void add_stack_times(struct module_totals *totals, const struct tally *tally)
{
	size_t count = tally->frames.length;
	AUTO(pointer) struct keyed_frame *keyed = XCNEWVEC(struct keyed_frame, count);
	AUTO(pointer) double *below_ns = XCNEWVEC(double, count);

	for (size_t i = 1; i < count; i++)
		keyed[i] = (struct keyed_frame){
			tally->frames.items[i].parent,
			row_of(tally->locator->symtab, tally->frames.items[i].symbol), false
		};
	outermost_mark(keyed, count, totals->length);
	for (size_t i = count; i-- > 1;) {
		double time_ns = below_ns[i] + tally->frames.items[i].self_ns;

		below_ns[keyed[i].parent] += time_ns;
		if (keyed[i].is_outermost)
			totals->items[keyed[i].key].stack_ns += time_ns;
	}
}

static int by_module_time(const void *left, const void *right)
{
	const struct module_total *a = left, *b = right;

	ORDER_BY(b->self_ns, a->self_ns);
	ORDER_BY(b->stack_ns, a->stack_ns);
	ORDER_BY(b->calls, a->calls);
	return strcmp(a->name, b->name);
}

void module_totals_init(struct module_totals *totals, const struct tally *tally)
{
	const struct symtab *symtab = tally->locator->symtab;
	size_t kept = 0;

	for (uint32_t id = 0; id <= SYMBOL_ID_UNKNOWN; id++)
		ARRAY_PUSH(*totals) = (struct module_total){
			.name = symtab->hides_placeholders ? NULL : symtab->symbols.items[id].name
		};
	FOR_EACH (module, symtab->modules)
		ARRAY_PUSH(*totals) = (struct module_total){
			.name = module->is_hidden ? NULL : module->name, .path = module->path
		};
	FOR_EACH (part, tally->parts) {
		struct module_total *total = &totals->items[row_of(symtab, part->place.symbol)];

		total->self_ns += part->self_ns;
		total->stack_ns += part->stackless_ns;
		totals->total_ns += part->self_ns;
	}
	FOR_EACH (call, tally->calls)
		totals->items[row_of(symtab, call->callee)].calls += call->count;
	add_stack_times(totals, tally);
	FOR_EACH (total, *totals)
		if (total->name && (total->stack_ns > 0 || total->calls))
			totals->items[kept++] = *total;
	totals->length = kept;
	ARRAY_SORT(*totals, by_module_time);
}

/* The totals are those of one process's threads. */
static void add_time_spans(struct thread_total *totals, size_t count)
{
	const struct process *process = totals->thread.process;
	AUTO(pointer)
	struct thread_total **owners = XCNEWVEC(struct thread_total *, process->nodes.length + 1);

	for (size_t i = 0; i < count; i++)
		FOR_EACH (number, totals[i].thread.thread->nodes)
			owners[*number] = &totals[i];
	for (uint64_t i = 0, end = process_time_count(process); i < end; i++) {
		uint64_t entry = process_time_entry(process, i);
		struct thread_total *total = owners[entry & GMON_MOST_NODES];
		double time_ns = (double)(entry >> GMON_NODE_BITS) * GMON_TIME_UNIT_NS;

		if (!total)
			continue;
		if (!total->has_times || time_ns < total->first_ns)
			total->first_ns = time_ns;
		if (time_ns > total->last_ns)
			total->last_ns = time_ns;
		total->has_times = true;
	}
}

static int by_thread_time(const void *left, const void *right)
{
	const struct thread_total *a = left, *b = right;

	ORDER_BY(b->time_ns, a->time_ns);
	ORDER_BY(b->calls, a->calls);
	ORDER_BY(a->thread.process->chunk.key, b->thread.process->chunk.key);
	ORDER_BY(a->thread.thread->chunk.tid, b->thread.thread->chunk.tid);
	ORDER_BY(a->thread.thread->chunk.thread_count, b->thread.thread->chunk.thread_count);
	return 0;
}

void thread_totals_init(struct thread_totals *totals, const struct run_threads *threads,
			double unsampled_ns)
{
	totals->total_ns = totals->unsampled_ns = unsampled_ns;
	FOR_EACH (thread, *threads) {
		struct thread_total total = { .thread = *thread };

		FOR_EACH (number, thread->thread->nodes)
			total.time_ns += (double)thread->process->nodes.items[*number - 1].periods *
					 process_period_ns(thread->process);
		FOR_EACH (arc, thread->thread->arcs)
			total.calls += arc->count;
		totals->total_ns += total.time_ns;
		if (total.calls || total.time_ns > 0)
			ARRAY_PUSH(*totals) = total;
	}
	for (size_t first = 0, end = 0; first < totals->length; first = end) {
		while (end < totals->length &&
		       totals->items[end].thread.process == totals->items[first].thread.process)
			end++;
		add_time_spans(totals->items + first, end - first);
	}
	ARRAY_SORT(*totals, by_thread_time);
}
