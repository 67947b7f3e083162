/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_links.h"

#include "common/format/uncounted.h"

/* A process may die between adding periods to a node and to its total. */
enum { MOST_PERIODS_IN_FLIGHT = 256 };

struct linker {
	struct process *process;
	struct process_chunks *chunks;
	ARRAY(const struct gmon_module_chunk *) loaded; /* by address */
	bool is_sound;
};

static int by_address(const void *left, const void *right)
{
	const struct gmon_module_chunk *const *a = left, *const *b = right;

	ORDER_BY((*a)->low, (*b)->low);
	ORDER_BY(*a, *b);
	return 0;
}

/* Returns the address, or a mark if it is outside the module that it names. */
static uint64_t check_pinned(struct linker *linker, uint64_t address)
{
	uint64_t number = gmon_pinned_module(address);
	const struct gmon_module_chunk *module =
		number - 1 < linker->chunks->modules.length ?
			&linker->chunks->modules.items[number - 1] :
			NULL;

	if (!module || gmon_pinned_offset(address) - 1 >= module->high - module->low) {
		linker->is_sound = false;
		return GMON_MARK_UNKNOWN;
	}
	pinned_mapping(linker->process, address)->is_used = true;
	return address;
}

static uint64_t pin(struct linker *linker, uint64_t address)
{
	size_t low = 0, high = linker->loaded.length;

	if (address & GMON_PINNED)
		return check_pinned(linker, address);
	BISECT(low, high, middle, linker->loaded.items[middle]->low < address);

	const struct gmon_module_chunk *module = low ? linker->loaded.items[low - 1] : NULL;

	if (!module || address > module->high)
		return GMON_MARK_UNKNOWN;
	return check_pinned(linker, gmon_pin((uint64_t)(module - linker->chunks->modules.items) + 1,
					     address - module->low));
}

static void link_arcs(struct linker *linker)
{
	FOR_EACH (module, linker->chunks->modules)
		if (module->is_loaded)
			ARRAY_PUSH(linker->loaded) = module;
	ARRAY_SORT(linker->loaded, by_address);
	FOR_EACH (thread, linker->chunks->threads)
		FOR_EACH (arc, thread->arcs) {
			arc->caller = pin(linker, arc->caller);
			arc->callee = pin(linker, arc->callee);
			if (arc->callee != GMON_MARK_UNKNOWN)
				pinned_mapping(linker->process, arc->callee)->has_calls = true;
		}
	free(linker->loaded.items);
}

/*
 * Gives each thread its nodes, clears those that have no thread, and returns the periods of the
 * rest.
 */
static uint64_t link_nodes(struct linker *linker)
{
	const uint64_t most_periods = UINT64_C(1) << 60;
	struct process_chunks *chunks = linker->chunks;
	AUTO(pointer) uint64_t *threads = XCNEWVEC(uint64_t, chunks->nodes.length + 1);
	uint64_t periods = 0;

	for (uint32_t number = 1; number <= chunks->nodes.length; number++) {
		struct gmon_node *node = &chunks->nodes.items[number - 1];
		uint64_t thread = node->parent ? threads[node->parent] : node->address;

		node->runtime_word = 0;
		if (!node->address || thread - 1 >= chunks->threads.length ||
		    node->periods > (node->parent ? most_periods - periods : 0)) {
			linker->is_sound &= !node->address && !node->periods;
			*node = (struct gmon_node){ 0 };
			continue;
		}
		if (node->parent && node->address > GMON_MARK_FOLDED)
			node->address = check_pinned(linker, node->address);
		periods += node->periods;
		threads[number] = thread;
		ARRAY_PUSH(chunks->threads.items[thread - 1].nodes) = number;
	}
	while (chunks->nodes.length && !ARRAY_LAST(chunks->nodes).address)
		chunks->nodes.length--;
	return periods;
}

/* A process may die between adding a function and filling it in. */
static void link_functions(struct linker *linker)
{
	struct trace_chunks *trace = &linker->chunks->trace;

	while (trace->functions.length && !ARRAY_LAST(trace->functions).address)
		trace->functions.length--;
	FOR_EACH (function, trace->functions)
		if (function->address > GMON_MARK_UNKNOWN)
			function->address = check_pinned(linker, function->address);
}

/* A function that could not be patched may have run unseen, so it needs its name. */
static void link_uncounted(struct process *process)
{
	FOR_EACH (each, process->uncounted)
		FOR_EACH (range, each->ranges)
			if (each->mapping && gmon_reason_is_failure(range->reason))
				process->mappings.items[each->mapping - 1].is_used = true;
}

bool process_link(struct process *process)
{
	struct linker linker = { process, process->chunks, .is_sound = true };

	link_arcs(&linker);
	link_functions(&linker);
	link_uncounted(process);

	uint64_t excess = link_nodes(&linker) - process->chunks->process.periods;

	return linker.is_sound &&
	       (!process->record->is_live ||
		excess + MOST_PERIODS_IN_FLIGHT <= UINT64_C(2) * MOST_PERIODS_IN_FLIGHT);
}
