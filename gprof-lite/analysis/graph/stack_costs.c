/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/stack_costs.h"

#include "analysis/graph/outermost.h"

struct measured_frame {
	uint32_t parent; /* FRAME_TOP where an option stops its time from passing up */
	bool counts, is_pruned;
	double total_ns;
	double group_ns; /* the part that is its function's own, or its cycle's */
};

static struct node *node_of(const struct measure *measure, size_t frame)
{
	return measure->nodes[measure->graph->tally->frames.items[frame].symbol];
}

static struct node *group_of(const struct measure *measure, size_t frame)
{
	return node_or_its_cycle(node_of(measure, frame));
}

static struct times times_of(const struct measured_frame *frame)
{
	return (struct times){ frame->group_ns, frame->total_ns > frame->group_ns ?
							frame->total_ns - frame->group_ns :
							0 };
}

static void add_times(struct times *sum, struct times times)
{
	sum->self_ns += times.self_ns;
	sum->children_ns += times.children_ns;
}

/* As weights.c does for functions, but each stack shows its own answer. */
static void judge_frame(const struct measure *measure, size_t index)
{
	const struct tally *tally = measure->graph->tally;
	const struct tallied_frame *tallied = &tally->frames.items[index];
	const struct measured_frame *parent = &measure->frames[tallied->parent];
	struct measured_frame *frame = &measure->frames[index];
	enum verdict verdict = selection_judge(tally->selection, TOPIC_WEIGHTS, tallied->symbol);

	frame->is_pruned = verdict == VERDICT_EXCLUDED_WITH_DESCENDANTS ||
			   (parent->is_pruned && verdict != VERDICT_INCLUDED);
	frame->counts = !frame->is_pruned && verdict != VERDICT_EXCLUDED &&
			(verdict != VERDICT_NOT_INCLUDED || parent->counts);
	frame->parent = frame->counts && parent->counts ? tallied->parent : FRAME_TOP;
	frame->total_ns = frame->group_ns = frame->counts ? tallied->self_ns : 0;
}

void measure_init(struct measure *measure, struct graph *graph, struct node *const *nodes)
{
	const struct tally *tally = graph->tally;

	*measure = (struct measure){ graph, nodes,
				     XCNEWVEC(struct measured_frame, tally->frames.length) };
	for (size_t i = 1; i < tally->frames.length; i++)
		judge_frame(measure, i);
	for (size_t i = tally->frames.length; i-- > 1;) {
		const struct measured_frame *frame = &measure->frames[i];
		struct measured_frame *parent = &measure->frames[frame->parent];

		if (tally->frames.items[i].is_cut && frame->total_ns > 0)
			add_times(&group_of(measure, i)->rootless, times_of(frame));
		if (frame->parent == FRAME_TOP || frame->total_ns <= 0)
			continue;
		parent->total_ns += frame->total_ns;
		if (group_of(measure, i) == group_of(measure, frame->parent))
			parent->group_ns += frame->group_ns;
	}
}

/* For the caller to free. */
static struct keyed_frame *find_outermost(const struct measure *measure, bool by_group)
{
	const struct graph *graph = measure->graph;
	size_t count = graph->tally->frames.length;
	struct keyed_frame *frames = XCNEWVEC(struct keyed_frame, count);

	for (size_t i = 1; i < count; i++) {
		const struct node *node = node_of(measure, i);

		if (by_group && node->cycle)
			node = *node->cycle->members.items;
		frames[i].parent = measure->frames[i].parent;
		frames[i].key = (uint32_t)(node - graph->functions.items);
	}
	outermost_mark(frames, count, graph->functions.length);
	return frames;
}

/* A member of a cycle has all the time that it is on the stack, as any function does. */
static void time_functions(const struct measure *measure)
{
	struct graph *graph = measure->graph;
	AUTO(pointer) struct keyed_frame *keyed = find_outermost(measure, false);
	AUTO(pointer) double *below_ns = XCNEWVEC(double, graph->functions.length);

	for (size_t i = 1; i < graph->tally->frames.length; i++) {
		struct node *node = node_of(measure, i);
		double self_ns = graph->tally->frames.items[i].self_ns;
		double counted_ns = measure->frames[i].counts ? self_ns : 0;

		node->times.self_ns += self_ns;
		node->weighted.self_ns += counted_ns;
		graph->weighted_total_ns += counted_ns;
		below_ns[keyed[i].key] +=
			(keyed[i].is_outermost ? measure->frames[i].total_ns : 0) - counted_ns;
	}
	FOR_EACH (node, graph->functions) {
		double time_ns = below_ns[node - graph->functions.items];
		struct times times = { 0, time_ns >= 1 ? time_ns : 0 };

		add_times(&node->times, times);
		add_times(&node->weighted, times);
	}
}

static void time_calls_and_cycles(const struct measure *measure, struct call *const *calls)
{
	struct graph *graph = measure->graph;
	AUTO(pointer) struct keyed_frame *keyed = find_outermost(measure, true);

	for (size_t i = 1; i < graph->tally->frames.length; i++) {
		const struct tallied_frame *tallied = &graph->tally->frames.items[i];
		struct times times = times_of(&measure->frames[i]);
		struct node *cycle = node_of(measure, i)->cycle;

		if (!keyed[i].is_outermost)
			continue;
		if (cycle) {
			add_times(&cycle->times, times);
			add_times(&cycle->weighted, times);
		}
		if (measure->frames[i].parent == FRAME_TOP || tallied->call == NO_POSITION)
			continue;
		add_times(&calls[tallied->call]->times, times);
		if (tallied->site != NO_POSITION)
			add_times(&graph->calls_by_site.items[tallied->site].times, times);
	}
}

void measure_add_times(const struct measure *measure, struct call *const *calls)
{
	if (!measure->graph->tally->frames.length)
		return;
	time_functions(measure);
	time_calls_and_cycles(measure, calls);
}

void measure_fini(struct measure *measure)
{
	free(measure->frames);
}
