/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/summary/hot_path.h"

/*
 * A function under one chain of callers, from whichever of their lines.  A call of a function that
 * is already in the chain goes back to there, so no chain has a function twice.
 */
struct context {
	double self, total;
	uint32_t heaviest_callee; /* or FRAME_TOP */
	uint32_t step; /* its position in the path plus 1, or 0 */
	bool is_recursive;
};

struct search {
	const struct code_totals *lines;
	struct stack_tree tree;
	struct counter calls; /* by context and function: the context that the call leads to */
	struct context *contexts; /* by frame of that tree */
	uint32_t *context_of; /* by frame of the lines */
	double *self, *total; /* likewise */
};

static void search_fini(struct search *search)
{
	stack_tree_fini(&search->tree);
	counter_fini(&search->calls);
	free(search->contexts);
	free(search->context_of);
	free(search->self);
	free(search->total);
}

static const struct code_total *line_of(const struct search *search, size_t frame)
{
	return &search->lines->items.items[search->lines->frames.items[frame].key];
}

static uint32_t enter(struct search *search, uint32_t caller, uint32_t function)
{
	uint64_t *known = counter_count(&search->calls,
					(struct counter_key){ caller, function, 0 });
	uint32_t outer = caller;

	if (*known)
		return (uint32_t)*known;
	while (outer != FRAME_TOP && search->tree.items[outer].function != function)
		outer = search->tree.items[outer].parent;
	search->contexts[outer].is_recursive = true;
	*known = outer != FRAME_TOP ?
			 outer :
			 stack_tree_append(&search->tree, (struct frame){ .parent = caller,
									  .function = function });
	return (uint32_t)*known;
}

static void merge_lines(struct search *search, const struct costs *costs)
{
	const struct keyed_frame *frames = search->lines->frames.items;
	size_t count = search->lines->frames.length;

	for (size_t i = 0; i < costs->samples.length; i++)
		search->self[search->lines->sample_frames[i]] += costs->samples.items[i].value;
	for (size_t i = 1; i < count; i++)
		search->context_of[i] = enter(search, search->context_of[frames[i].parent],
					      line_of(search, i)->function);
	for (size_t i = count; i-- > 1;) {
		search->total[i] += search->self[i];
		search->total[frames[i].parent] += search->total[i];
		search->contexts[search->context_of[i]].self += search->self[i];
	}
	for (size_t i = search->tree.length; i-- > 1;) {
		uint32_t parent = search->tree.items[i].parent;

		search->contexts[i].total += search->contexts[i].self;
		if (parent != FRAME_TOP)
			search->contexts[parent].total += search->contexts[i].total;
	}
}

static void follow_heaviest(struct search *search, struct hot_path *path)
{
	struct context *contexts = search->contexts;
	const struct frame *frames = search->tree.items;

	for (uint32_t i = 1; i < search->tree.length; i++) {
		uint32_t *heaviest = &contexts[frames[i].parent].heaviest_callee;

		if (frames[i].function > SYMBOL_ID_UNKNOWN &&
		    contexts[i].total > contexts[*heaviest].total)
			*heaviest = i;
	}
	for (uint32_t at = FRAME_TOP, next;
	     (next = contexts[at].heaviest_callee) && contexts[next].total > contexts[at].self;
	     at = next) {
		ARRAY_PUSH(*path) =
			(struct hot_step){ frames[next].function, .total = contexts[next].total,
					   .is_recursive = contexts[next].is_recursive };
		contexts[next].step = (uint32_t)path->length;
	}
}

static void find_places(const struct search *search, struct hot_path *path)
{
	const struct keyed_frame *frames = search->lines->frames.items;
	AUTO(counter) struct counter weights = { 0 }; /* by step and line */
	AUTO(pointer) uint64_t *heaviest = XCNEWVEC(uint64_t, path->length + 1);

	for (size_t i = 1; i < search->lines->frames.length; i++) {
		uint32_t step = search->contexts[search->context_of[i]].step;
		uint32_t outer = search->contexts[search->context_of[frames[i].parent]].step;

		if (step && step == path->length)
			counter_add(&weights, (struct counter_key){ step, frames[i].key, 0 },
				    whole_value(search->self[i]));
		if (outer && step > outer)
			counter_add(&weights,
				    (struct counter_key){ outer, frames[frames[i].parent].key, 0 },
				    whole_value(search->total[i]));
	}
	FOR_EACH (weight, weights) {
		const struct code_total *line = &search->lines->items.items[weight->key.second];

		if (weight->count > heaviest[weight->key.first]) {
			heaviest[weight->key.first] = weight->count;
			path->items[weight->key.first - 1].place =
				(struct source_place){ line->path, line->line };
		}
	}
}

void hot_path_find(struct hot_path *path, const struct code_totals *lines,
		   const struct costs *costs)
{
	size_t count = lines->frames.length;
	AUTO(search)
	struct search search = { lines, .contexts = XCNEWVEC(struct context, count),
				 .context_of = XCNEWVEC(uint32_t, count),
				 .self = XCNEWVEC(double, count),
				 .total = XCNEWVEC(double, count) };

	stack_tree_init(&search.tree);
	merge_lines(&search, costs);
	follow_heaviest(&search, path);
	find_places(&search, path);
}
