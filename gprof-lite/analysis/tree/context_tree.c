/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/tree/context_tree.h"

#include "base/progress.h"

static void start(struct context_tree *tree, const struct function_list *functions,
		  const struct measure *measure)
{
	*tree = (struct context_tree){ functions, measure, .has_times = true };
	stack_tree_init(&tree->stacks);
	ARRAY_PUSH(tree->contexts) = (struct context){ 0 };
}

/* Returns the parent itself if the tree is full. */
static uint32_t child_of(struct context_tree *tree, uint32_t parent, uint32_t function)
{
	struct frame frame = { .parent = parent, .function = function };

	if (!tree->is_sampled && tree->stacks.length > MOST_CONTEXTS &&
	    !stack_tree_has(&tree->stacks, frame)) {
		tree->is_cut = true;
		return parent;
	}

	uint32_t number = stack_tree_add(&tree->stacks, frame);

	if (number == tree->contexts.length)
		ARRAY_PUSH(tree->contexts) = (struct context){ 0 };
	return number;
}

struct ranked {
	double weight;
	uint32_t number;
};

static int by_rank(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	ORDER_BY(a->weight, b->weight);
	ORDER_BY(b->number, a->number);
	return 0;
}

/* Adds up the totals, and links each context to its children in order. */
static void finish(struct context_tree *tree)
{
	struct context *contexts = tree->contexts.items;
	size_t count = tree->contexts.length - 1;

	counter_fini(&tree->stacks.index);

	AUTO(pointer) struct ranked *ranks = XNEWVEC(struct ranked, count + 1);

	for (uint32_t number = (uint32_t)count; number; number--) {
		struct context *context = &contexts[number];
		struct context *parent = &contexts[tree->stacks.items[number].parent];

		context->self = fmax(context->self, 0);
		context->total += context->self;
		parent->total += context->total;
		parent->wait_ns += context->wait_ns;
		ranks[number - 1] = (struct ranked){ context->total + context->wait_ns, number };
	}
	qsort(ranks, count, sizeof(*ranks), by_rank);
	for (size_t i = 0; i < count; i++) {
		uint32_t number = ranks[i].number;
		struct context *parent = &contexts[tree->stacks.items[number].parent];

		/* A symspec may have left a sampled stack without any samples. */
		if (tree->is_sampled && contexts[number].total <= 0)
			continue;
		contexts[number].next_sibling = parent->first_child;
		parent->first_child = number;
	}
}

enum { RECENT_CONTEXTS = 256 };

/* As child_of.  A trace enters the same few contexts again and again, so those are tried first. */
static uint32_t recent_child_of(struct context_tree *tree, uint32_t *recent, uint32_t parent,
				uint32_t function)
{
	uint32_t *guess = &recent[(parent * 31 + function) % RECENT_CONTEXTS];
	const struct frame *frame = &tree->stacks.items[*guess];

	if (!*guess || frame->parent != parent || frame->function != function)
		*guess = child_of(tree, parent, function);
	return *guess;
}

static void add_thread(struct context_tree *tree, struct replay *replay)
{
	uint32_t current = 0, recent[RECENT_CONTEXTS] = { 0 };
	uint64_t left_out = 0;

	for (struct step step; replay_next(replay, &step);) {
		if (step.kind == STEP_ENTER) {
			uint32_t child = left_out ? current :
						    recent_child_of(tree, recent, current,
								    step.function);

			left_out += child == current;
			tree->contexts.items[child].calls += !left_out && !step.is_resumed;
			current = child;
		} else if (step.kind == STEP_LEAVE) {
			tree->contexts.items[current].self += step.self.cpu_ns;
			tree->contexts.items[current].wait_ns += step.self.wait_ns;
			if (left_out)
				left_out--;
			else
				current = tree->stacks.items[current].parent;
		}
	}
}

void context_tree_from_traces(struct context_tree *tree, const struct traces *traces)
{
	start(tree, traces->functions, &measures[MEASURE_CPU_TIME]);
	tree->has_times = traces->has_times;
	progress_start("reading the trace", traces->size);
	FOR_EACH (thread, traces->threads) {
		AUTO(replay) struct replay replay;

		replay_init(&replay, traces, thread, SIZE_MAX);
		add_thread(tree, &replay);
	}
	progress_stop();
	finish(tree);
}

/* Where a sampled stack has got to in the tree. */
struct tree_position {
	uint32_t context, depth;
	bool is_under_hidden_root;
	bool owes_cut; /* its outer callers are missing, and no frame says so yet */
};

struct builder {
	struct context_tree *tree;
	struct function_list *functions;
	uint64_t most_depth;
};

static struct tree_position descend(const struct builder *builder, struct tree_position from,
				    uint32_t function)
{
	from.owes_cut = false;
	if (from.depth >= builder->most_depth || (!from.depth && !from.is_under_hidden_root &&
						  !builder->functions->items[function].is_root))
		return from;
	return (struct tree_position){ child_of(builder->tree, from.context, function),
				       .depth = from.depth + 1 };
}

static struct tree_position enter_frame(const struct builder *builder, struct tree_position from,
					const struct frame *frame, uint64_t address)
{
	uint32_t function = function_list_add_frame(builder->functions, frame, address);
	const struct shown_function *shown = &builder->functions->items[function];

	if (shown->is_hidden && shown->is_root && builder->functions->roots->length && !from.depth)
		return (struct tree_position){ .is_under_hidden_root = true };
	if (shown->is_hidden)
		return from;
	if (from.owes_cut)
		from = descend(builder, from,
			       function_list_add_placeholder(builder->functions, STACK_CUT_NAME));
	return descend(builder, from, function);
}

/*
 * By line, a frame's context depends on the address in it, which only its callee or its sample
 * tells.  Each frame is then entered for each of those, from the position that is kept for it.
 */
void context_tree_from_stacks(struct context_tree *tree, const struct costs *costs,
			      struct function_list *functions, uint64_t most_depth)
{
	const struct frame *frames = costs->stacks.items;
	const struct builder builder = { tree, functions, most_depth };
	bool by_line = costs->selection.locator.by_line;
	/* By frame: the position after it is entered, or by line the one before. */
	AUTO(pointer)
	struct tree_position *positions = XCNEWVEC(struct tree_position, costs->stacks.length);

	start(tree, functions, &costs->sampling->measure);
	tree->is_sampled = true;
	for (size_t i = 1; i < costs->stacks.length; i++) {
		const struct frame *frame = &frames[i];
		struct tree_position from = positions[frame->parent];

		if (by_line && frame->parent != FRAME_TOP)
			from = enter_frame(&builder, from, &frames[frame->parent],
					   frame->site ? frame->site - 1 : 0);
		from.owes_cut |= frame->is_cut;
		positions[i] = by_line ? from : enter_frame(&builder, from, frame, 0);
	}
	FOR_EACH (sample, costs->samples) {
		struct tree_position at = positions[sample->stack];

		if (by_line)
			at = enter_frame(&builder, at, &frames[sample->stack], sample->address);
		tree->contexts.items[at.context].self += sample->value;
	}
	finish(tree);
}

size_t context_path(const struct context_tree *tree, uint32_t number, uint32_t *functions)
{
	size_t depth = 0;

	for (; number; number = tree->stacks.items[number].parent)
		functions[depth++] = tree->stacks.items[number].function;
	return depth;
}

void context_tree_fini(struct context_tree *tree)
{
	free(tree->contexts.items);
	stack_tree_fini(&tree->stacks);
}
