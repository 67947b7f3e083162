/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of a digest that is from samples and counts. */
#include "analysis/page/page_data.h"

enum {
	MOST_STACKS = 200 * 1000,
	MOST_SPOTS = 150 * 1000,
	MOST_CUT_SPOTS = 50 * 1000,
	MOST_MOMENTS = 250 * 1000,
	MOST_THREAD_CALLS = 100 * 1000,
};

static uint32_t add_stack(struct digest *digest, uint32_t parent, uint32_t function)
{
	size_t number = counter_position(&digest->stack_index,
					 (struct counter_key){ parent, function, 0 }) +
			1;

	if (number == digest->stacks.length)
		ARRAY_PUSH(digest->stacks) = (struct digest_stack){ parent, function };
	return (uint32_t)number;
}

uint32_t digest_stack_under(struct digest *digest, uint32_t parent, uint32_t function)
{
	bool fits = digest->stacks.length <= digest_limit(digest, MOST_STACKS) ||
		    counter_has(&digest->stack_index, (struct counter_key){ parent, function, 0 });

	return fits ? add_stack(digest, parent, function) : 0;
}

uint32_t digest_cut_stack(struct digest *digest, uint32_t function)
{
	digest->has_cut_stacks = true;
	return add_stack(digest, add_stack(digest, 0, digest->cut_function), function);
}

uint32_t sample_set_add(struct sample_set *set, struct spot spot)
{
	size_t position = counter_position(
		&set->index, (struct counter_key){ (uint64_t)spot.stack << 32 | spot.thread,
						   (uintptr_t)spot.path, spot.line });

	if (position == set->spots.length)
		ARRAY_PUSH(set->spots) = spot;
	else
		set->spots.items[position].time_ns += spot.time_ns;
	return (uint32_t)position;
}

#define NO_ROOM UINT32_MAX

struct builder {
	struct digest *digest;
	const struct tally *tally;
	uint32_t *stacks; /* by frame, plus 1; 0 until it is known; or NO_ROOM */
	ARRAY(uint32_t) path;
};

static const struct view_function *function_of(struct digest *digest, uint32_t symbol)
{
	uint32_t position = view_function_of_symbol(digest->functions, symbol);

	return &digest->functions->items[position];
}

/* Both stacks are as the builder keeps them. */
static uint32_t extend(struct digest *digest, uint32_t known, uint32_t function)
{
	uint32_t inner = known == NO_ROOM ? 0 : digest_stack_under(digest, known - 1, function);

	return inner ? inner + 1 : NO_ROOM;
}

/* Without the frames of hidden modules.  Fails if there is no room. */
static bool find_stack(struct builder *builder, uint32_t frame, uint32_t *stack)
{
	const struct frame *frames = builder->tally->stacks->frames.items;
	struct digest *digest = builder->digest;

	builder->path.length = 0;
	for (; !builder->stacks[frame]; frame = frames[frame].parent)
		ARRAY_PUSH(builder->path) = frame;

	uint32_t known = builder->stacks[frame];

	while (builder->path.length) {
		frame = builder->path.items[--builder->path.length];

		uint32_t function = view_function_of_symbol(digest->functions,
							    frames[frame].symbol);

		if (frames[frame].is_cut)
			known = extend(digest, known,
				       view_function_of_placeholder(digest->functions,
								    STACK_CUT_NAME));
		if (!digest->functions->items[function].is_hidden)
			known = extend(digest, known, function);
		builder->stacks[frame] = known;
	}
	*stack = known - 1;
	return known != NO_ROOM;
}

static uint32_t add_sample(struct builder *builder, const struct sample *sample)
{
	struct digest *digest = builder->digest;
	const struct locator *coarse = builder->tally->locator;
	const struct locator locator = { coarse->symtab, coarse->source, .by_line = true };
	uint32_t symbol = builder->tally->stacks->frames.items[sample->frame].symbol, stack = 0;
	bool is_hidden = function_of(digest, symbol)->is_hidden;
	uint32_t function = is_hidden ? view_function_of_placeholder(digest->functions,
								     "<hidden modules>") :
					view_function_of_symbol(digest->functions, symbol);
	size_t spots = digest->cpu.spots.length;
	struct place place = { 0 };

	if (spots >= digest_limit(digest, MOST_SPOTS + MOST_CUT_SPOTS)) {
		digest->has_cut_functions = true;
		stack = add_stack(digest, 0, digest->cut_function);
	} else if (spots >= digest_limit(digest, MOST_SPOTS) ||
		   !find_stack(builder, sample->frame, &stack)) {
		stack = digest_cut_stack(digest, function);
	} else if (is_hidden) {
		stack = add_stack(digest, stack, function);
	}
	if (sample->address && !is_hidden && !digest->has_cut_functions)
		place_from(&locator, sample->address, &place);
	return sample_set_add(&digest->cpu,
			      (struct spot){ stack, sample->node ? sample->thread : NO_THREAD,
					     place.line, place.path, sample->time_ns });
}

static int by_time(const void *left, const void *right)
{
	const struct sample *const *a = left, *const *b = right;

	ORDER_BY((*b)->time_ns, (*a)->time_ns);
	ORDER_BY(*a, *b);
	return 0;
}

/* The heaviest first, while there is room.  Returns each one's spot, for the caller to free. */
static uint32_t *add_samples(struct digest *digest, const struct tally *tally)
{
	const struct stacks *stacks = tally->stacks;
	size_t count = stacks->samples.length;
	AUTO(pointer) const struct sample **order = XNEWVEC(const struct sample *, count + 1);
	struct builder builder = {
		digest, tally, XCNEWVEC(uint32_t, stacks->frames.length + 1), { 0 }
	};
	uint32_t *spots = XNEWVEC(uint32_t, count + 1);

	builder.stacks[FRAME_TOP] = 1;
	for (size_t i = 0; i < count; i++)
		order[i] = &stacks->samples.items[i];
	qsort(order, count, sizeof(*order), by_time);
	for (size_t i = 0; i < count; i++)
		spots[order[i] - stacks->samples.items] = add_sample(&builder, order[i]);
	free(builder.stacks);
	free(builder.path.items);
	return spots;
}

static int by_moment(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;

	ORDER_BY(a->time_ns, b->time_ns);
	ORDER_BY(a->spot, b->spot);
	return 0;
}

/* The spots are by node number, plus 1. */
static void add_moments(struct digest *digest, const struct process *process, const uint32_t *spots,
			struct view_limits limits)
{
	double weight_ns = process_period_ns(process) * (double)process_time_stride(process);

	for (uint64_t i = 0, end = process_time_count(process); i < end; i++) {
		uint64_t entry = process_time_entry(process, i);
		uint32_t spot = spots[entry & GMON_MOST_NODES];
		double time_ns = process_entry_time_ns(process, entry);

		if (!spot-- || time_ns < limits.since_ns || time_ns > limits.until_ns)
			continue;

		struct moment_series *series =
			&digest->cpu.series.items[digest->cpu.spots.items[spot].thread];

		series->weight_ns = weight_ns;
		ARRAY_PUSH(series->moments) = (struct moment){ spot, time_ns };
	}
}

/* Not every so-manieth, which would fall in step with a loop. */
static bool is_drawn(uint64_t index, uint64_t stride)
{
	return index % stride == gmon_mix(index / stride + 1) % stride;
}

/* The count runs on from thread to thread, or brief ones would all be drawn, or none. */
static void thin_moments(struct digest *digest)
{
	uint64_t count = 0, index = 0;

	FOR_EACH (series, digest->cpu.series)
		count += series->moments.length;
	digest->sample_stride = count ? (count - 1) / digest_limit(digest, MOST_MOMENTS) + 1 : 1;
	FOR_EACH (series, digest->cpu.series) {
		size_t kept = 0;

		FOR_EACH (moment, series->moments)
			if (is_drawn(index++, digest->sample_stride))
				series->moments.items[kept++] = *moment;
		series->moments.length = kept;
		series->weight_ns *= (double)digest->sample_stride;
	}
}

/* The samples of one process are together. */
static void add_series(struct digest *digest, const struct stacks *stacks, const uint32_t *spots,
		       struct view_limits limits)
{
	const struct run_thread *threads = digest->threads->items;
	const struct sample *samples = stacks->samples.items;

	for (uint32_t thread = 0; thread < digest->threads->length; thread++)
		ARRAY_PUSH(digest->cpu.series) = (struct moment_series){ .thread = thread };
	for (size_t i = 0; i < stacks->samples.length && samples[i].node;) {
		const struct process *process = threads[samples[i].thread].process;
		AUTO(pointer) uint32_t *by_node = XCNEWVEC(uint32_t, process->nodes.length + 1);

		for (; i < stacks->samples.length && samples[i].node &&
		       threads[samples[i].thread].process == process;
		     i++)
			by_node[samples[i].node] = spots[i] + 1;
		add_moments(digest, process, by_node, limits);
	}
	thin_moments(digest);
	FOR_EACH (series, digest->cpu.series)
		ARRAY_SORT(series->moments, by_moment);
}

static void add_thread_calls(struct digest *digest, const struct tally *tally)
{
	AUTO(counter) struct counter calls = { 0 };

	FOR_EACH (share, tally->stacks->arc_shares) {
		const struct arc *arc = &tally->stacks->arcs.items[share->arc];
		uint32_t callee = symtab_callee_of_arc(tally->locator->symtab, arc->callee);
		struct place site;
		bool has_site = place_of_call(tally->locator, arc->caller, &site);

		if (!share->count)
			continue;

		uint32_t caller = has_site ?
					  view_function_of_symbol(digest->functions, site.symbol) :
					  CALLER_OUTSIDE;

		counter_add(
			&calls,
			(struct counter_key){ share->thread, caller,
					      view_function_of_symbol(digest->functions, callee) },
			share->count);
	}
	digest->has_thread_calls = calls.length <= digest_limit(digest, MOST_THREAD_CALLS);
	if (digest->has_thread_calls)
		FOR_EACH (call, calls)
			ARRAY_PUSH(digest->thread_calls) =
				(struct thread_call){ (uint32_t)call->key.first,
						      (uint32_t)call->key.second,
						      (uint32_t)call->key.third, call->count };
}

void digest_init(struct digest *digest, const struct run_threads *threads,
		 struct view_functions *functions, struct view_limits limits, double scale)
{
	const struct tally *tally = functions->graph->tally;

	*digest = (struct digest){ .threads = threads, .functions = functions, .scale = scale };
	ARRAY_PUSH(digest->stacks) = (struct digest_stack){ 0 };
	digest->cut_function = view_function_of_placeholder(functions, "<callers left out>");

	AUTO(pointer) uint32_t *spots = add_samples(digest, tally);

	add_series(digest, tally->stacks, spots, limits);
	add_thread_calls(digest, tally);
}

static void sample_set_fini(struct sample_set *set)
{
	FOR_EACH (series, set->series)
		free(series->moments.items);
	free(set->series.items);
	free(set->spots.items);
	counter_fini(&set->index);
}

void digest_fini(struct digest *digest)
{
	FOR_EACH (lane, digest->lanes) {
		free(lane->calls.items);
		for (int kind = 0; kind < LAPSE_KINDS; kind++)
			free(lane->lapses[kind].items);
		free(lane->marks.items);
	}
	free(digest->lanes.items);
	free(digest->thread_calls.items);
	sample_set_fini(&digest->cpu);
	sample_set_fini(&digest->elapsed);
	free(digest->stacks.items);
	counter_fini(&digest->stack_index);
	strings_fini(&digest->texts);
}
