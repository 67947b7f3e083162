/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/context_tree.h"

#include "base/progress.h"

/* Returns the parent itself if the tree is full. */
static uint32_t child_of(struct context_tree *tree, uint32_t parent, uint32_t function)
{
	struct counter_key key = { parent, function, 0 };

	if (tree->contexts.length > MOST_CONTEXTS && !counter_has(&tree->index, key)) {
		tree->is_cut = true;
		return parent;
	}

	size_t number = counter_position(&tree->index, key) + 1;

	if (number == tree->contexts.length)
		ARRAY_PUSH(tree->contexts) = (struct context){ .parent = parent,
							       .function = function };
	return (uint32_t)number;
}

struct ranked {
	double time_ns;
	uint32_t number;
};

static int by_rank(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	ORDER_BY(a->time_ns, b->time_ns);
	ORDER_BY(b->number, a->number);
	return 0;
}

static void finish(struct context_tree *tree)
{
	struct context *contexts = tree->contexts.items;
	size_t count = tree->contexts.length - 1;

	counter_fini(&tree->index);

	AUTO(pointer) struct ranked *ranks = XNEWVEC(struct ranked, count + 1);

	for (uint32_t number = (uint32_t)count; number; number--) {
		struct context *context = &contexts[number];

		context->self.cpu_ns = fmax(context->self.cpu_ns, 0);
		spent_add(&context->total, context->self);
		spent_add(&contexts[context->parent].total, context->total);
		ranks[number - 1] = (struct ranked){ spent_ns(context->total), number };
	}
	qsort(ranks, count, sizeof(*ranks), by_rank);
	for (size_t i = 0; i < count; i++) {
		struct context *context = &contexts[ranks[i].number];

		context->next_sibling = contexts[context->parent].first_child;
		contexts[context->parent].first_child = ranks[i].number;
	}
}

static void add_thread(struct context_tree *tree, struct replay *replay)
{
	uint32_t current = 0;
	uint64_t left_out = 0;

	for (struct step step; replay_next(replay, &step);) {
		if (step.kind == STEP_ENTER) {
			uint32_t child = left_out ? current :
						    child_of(tree, current, step.function);

			left_out += child == current;
			tree->contexts.items[child].calls += !left_out && !step.is_resumed;
			current = child;
		} else if (step.kind == STEP_LEAVE) {
			spent_add(&tree->contexts.items[current].self, step.self);
			if (left_out)
				left_out--;
			else
				current = tree->contexts.items[current].parent;
		}
	}
}

void context_tree_from_traces(struct context_tree *tree, const struct traces *traces)
{
	*tree = (struct context_tree){ traces->functions, .has_times = traces->has_times };
	ARRAY_PUSH(tree->contexts) = (struct context){ 0 };
	progress_start("reading the trace", traces->size);
	FOR_EACH (thread, traces->threads) {
		AUTO(replay) struct replay replay;

		replay_init(&replay, traces, thread, SIZE_MAX);
		add_thread(tree, &replay);
	}
	progress_stop();
	finish(tree);
}

struct placed {
	uint32_t context, depth;
	bool is_cut; /* and no frame of it is shown yet */
};

static struct placed descend(struct context_tree *tree, struct placed place, uint32_t position,
			     const struct function_list *functions, uint64_t most_depth)
{
	place.is_cut = false;
	if (place.depth >= most_depth || (!place.depth && !functions->items[position].is_root))
		return place;
	return (struct placed){ child_of(tree, place.context, position), place.depth + 1, false };
}

static struct placed place_under(struct context_tree *tree, struct placed place, uint32_t symbol,
				 struct function_list *functions, uint64_t most_depth)
{
	uint32_t position = function_list_add_symbol(functions, symbol);

	if (functions->items[position].is_hidden)
		return place;
	if (place.is_cut)
		place = descend(tree, place,
				function_list_add_placeholder(functions, STACK_CUT_NAME), functions,
				most_depth);
	return descend(tree, place, position, functions, most_depth);
}

void context_tree_from_stacks(struct context_tree *tree, const struct costs *costs,
			      struct function_list *functions, uint64_t most_depth)
{
	const struct stack_tree *stacks = &costs->stacks;
	AUTO(pointer) struct placed *places = XCNEWVEC(struct placed, stacks->length + 1);

	*tree = (struct context_tree){ functions, .is_sampled = true, .has_times = true };
	ARRAY_PUSH(tree->contexts) = (struct context){ 0 };
	for (size_t i = 1; i < stacks->length; i++) {
		const struct frame *frame = &stacks->items[i];
		struct placed parent = places[frame->parent];

		parent.is_cut |= frame->is_cut;
		places[i] = place_under(tree, parent, frame->function, functions, most_depth);
	}
	FOR_EACH (sample, costs->samples)
		tree->contexts.items[places[sample->stack].context].self.cpu_ns += sample->value;
	finish(tree);
}

size_t context_path(const struct context_tree *tree, uint32_t number, uint32_t *functions)
{
	size_t depth = 0;

	for (; number; number = tree->contexts.items[number].parent)
		functions[depth++] = tree->contexts.items[number].function;
	return depth;
}

void context_tree_fini(struct context_tree *tree)
{
	free(tree->contexts.items);
	counter_fini(&tree->index);
}
