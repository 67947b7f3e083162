/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the costs of functions, cycles and calls from sampled stacks. */
#include "analysis/graph/passes.h"

#include "analysis/graph/outermost.h"

struct frame_total {
	uint32_t parent; /* FRAME_TOP where a symspec stops its cost from passing up */
	bool counts, is_pruned;
	double total;
	double in_group; /* the part that is its function's own, or its cycle's */
};

static struct node *node_of(const struct stack_costs *stacks, size_t frame)
{
	return stacks->nodes[stacks->graph->costs->stacks.items[frame].function];
}

static struct node *group_of(const struct stack_costs *stacks, size_t frame)
{
	return node_or_its_cycle(node_of(stacks, frame));
}

static struct cost cost_of(const struct frame_total *frame)
{
	return (struct cost){ frame->in_group,
			      frame->total > frame->in_group ? frame->total - frame->in_group : 0 };
}

static void add_cost(struct cost *sum, struct cost cost)
{
	sum->self += cost.self;
	sum->children += cost.children;
}

/* Decides whether a frame counts.  filtering.c estimates that from calls, but a stack shows it. */
static void judge_frame(const struct stack_costs *stacks, size_t index)
{
	const struct costs *costs = stacks->graph->costs;
	const struct frame *given = &costs->stacks.items[index];
	const struct frame_total *parent = &stacks->frames[given->parent];
	struct frame_total *frame = &stacks->frames[index];
	enum verdict verdict = filter_judge(costs->selection.filter, TOPIC_WEIGHTS,
					    given->function);

	frame->is_pruned = verdict == VERDICT_EXCLUDED_WITH_DESCENDANTS ||
			   (parent->is_pruned && verdict != VERDICT_INCLUDED);
	frame->counts = !frame->is_pruned && verdict != VERDICT_EXCLUDED &&
			(verdict != VERDICT_NOT_INCLUDED || parent->counts);
	frame->parent = frame->counts && parent->counts ? given->parent : FRAME_TOP;
	frame->total = frame->in_group = frame->counts ? costs->frames.items[index].self : 0;
}

void stack_costs_init(struct stack_costs *stacks, struct graph *graph, struct node *const *nodes)
{
	const struct costs *costs = graph->costs;

	*stacks = (struct stack_costs){ graph, nodes,
					XCNEWVEC(struct frame_total, costs->frames.length) };
	for (size_t i = 1; i < costs->frames.length; i++)
		judge_frame(stacks, i);
	for (size_t i = costs->frames.length; i-- > 1;) {
		const struct frame_total *frame = &stacks->frames[i];
		struct frame_total *parent = &stacks->frames[frame->parent];

		if ((costs->stacks.items[i].is_cut ||
		     frame_is_only_a_bin(&costs->stacks.items[i])) &&
		    frame->total > 0)
			add_cost(&group_of(stacks, i)->rootless, cost_of(frame));
		if (frame->parent == FRAME_TOP || frame->total <= 0)
			continue;
		parent->total += frame->total;
		if (group_of(stacks, i) == group_of(stacks, frame->parent))
			parent->in_group += frame->in_group;
	}
}

/* Marks the outermost frame of each function, or of each cycle.  The caller frees the result. */
static struct keyed_frame *find_outermost(const struct stack_costs *stacks, bool by_group)
{
	const struct graph *graph = stacks->graph;
	size_t count = graph->costs->frames.length;
	struct keyed_frame *frames = XCNEWVEC(struct keyed_frame, count);

	for (size_t i = 1; i < count; i++) {
		const struct node *node = node_of(stacks, i);

		if (by_group && node->cycle)
			node = *node->cycle->members.items;
		frames[i].parent = stacks->frames[i].parent;
		frames[i].key = (uint32_t)(node - graph->functions.items);
	}
	outermost_mark(frames, count, graph->functions.length);
	return frames;
}

/* A member of a cycle is charged for every sample that has it on the stack, as any function is. */
static void cost_functions(const struct stack_costs *stacks)
{
	struct graph *graph = stacks->graph;
	AUTO(pointer) struct keyed_frame *keyed = find_outermost(stacks, false);
	AUTO(pointer) double *below = XCNEWVEC(double, graph->functions.length);

	for (size_t i = 1; i < graph->costs->frames.length; i++) {
		struct node *node = node_of(stacks, i);
		double self = graph->costs->frames.items[i].self;
		double counted = stacks->frames[i].counts ? self : 0;

		node->cost.self += self;
		node->weighted.self += counted;
		graph->weighted_total += counted;
		below[keyed[i].key] += (keyed[i].is_outermost ? stacks->frames[i].total : 0) -
				       counted;
	}
	FOR_EACH (node, graph->functions) {
		double value = below[node - graph->functions.items];
		struct cost cost = { 0, value >= 1 ? value : 0 };

		add_cost(&node->cost, cost);
		add_cost(&node->weighted, cost);
	}
}

static void cost_calls_and_cycles(const struct stack_costs *stacks, struct call *const *calls)
{
	struct graph *graph = stacks->graph;
	AUTO(pointer) struct keyed_frame *keyed = find_outermost(stacks, true);

	for (size_t i = 1; i < graph->costs->frames.length; i++) {
		struct call_position from = graph->costs->frames.items[i].from;
		struct cost cost = cost_of(&stacks->frames[i]);
		struct node *cycle = node_of(stacks, i)->cycle;

		if (!keyed[i].is_outermost)
			continue;
		if (cycle) {
			add_cost(&cycle->cost, cost);
			add_cost(&cycle->weighted, cost);
		}
		if (stacks->frames[i].parent == FRAME_TOP || from.call == NO_POSITION)
			continue;
		add_cost(&calls[from.call]->cost, cost);
		if (from.site != NO_POSITION)
			add_cost(&graph->calls_by_site.items[from.site].cost, cost);
	}
}

void stack_costs_add(const struct stack_costs *stacks, struct call *const *calls)
{
	if (!stacks->graph->has_stacks && !stacks->graph->has_inlined_functions)
		return;
	cost_functions(stacks);
	cost_calls_and_cycles(stacks, calls);
}

void stack_costs_fini(struct stack_costs *stacks)
{
	free(stacks->frames);
}
