/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of the page's data that is from samples and counts. */
#include "analysis/page/page_data.h"

enum {
	MOST_STACKS = 200 * 1000,
	MOST_BUCKETS = 150 * 1000,
	MOST_CUT_BUCKETS = 50 * 1000,
	MOST_MOMENTS = 250 * 1000,
	MOST_THREAD_CALLS = 100 * 1000,
};

static uint32_t add_stack(struct page_data *data, uint32_t parent, uint32_t function)
{
	return stack_tree_add(&data->stacks,
			      (struct frame){ .parent = parent, .function = function });
}

uint32_t page_stack_under(struct page_data *data, uint32_t parent, uint32_t function)
{
	bool fits = data->stacks.length <= page_data_limit(data, MOST_STACKS) ||
		    stack_tree_has(&data->stacks,
				   (struct frame){ .parent = parent, .function = function });

	return fits ? add_stack(data, parent, function) : 0;
}

uint32_t page_cut_stack(struct page_data *data, uint32_t function)
{
	data->has_cut_stacks = true;
	return add_stack(data, add_stack(data, 0, data->cut_function), function);
}

uint32_t sample_set_add(struct sample_set *set, struct sample_bucket bucket)
{
	size_t position = counter_position(
		&set->index, (struct counter_key){ (uint64_t)bucket.stack << 32 | bucket.thread,
						   (uintptr_t)bucket.path, bucket.line });

	if (position == set->buckets.length)
		ARRAY_PUSH(set->buckets) = bucket;
	else
		set->buckets.items[position].value += bucket.value;
	return (uint32_t)position;
}

#define NO_ROOM UINT32_MAX

struct builder {
	struct page_data *data;
	const struct costs *costs;
	uint32_t *stacks; /* by frame, plus 1; 0 until it is known; or NO_ROOM */
	ARRAY(uint32_t) path;
};

/* Adds a function to a stack.  Both stacks are numbers plus 1, or NO_ROOM, as in the builder. */
static uint32_t extend(struct page_data *data, uint32_t known, uint32_t function)
{
	uint32_t inner = known == NO_ROOM ? 0 : page_stack_under(data, known - 1, function);

	return inner ? inner + 1 : NO_ROOM;
}

/* Finds the page's stack for a frame, without hidden modules.  Fails if there is no room. */
static bool find_stack(struct builder *builder, uint32_t frame, uint32_t *stack)
{
	const struct frame *frames = builder->costs->stacks.items;
	struct page_data *data = builder->data;

	builder->path.length = 0;
	for (; !builder->stacks[frame]; frame = frames[frame].parent)
		ARRAY_PUSH(builder->path) = frame;

	uint32_t known = builder->stacks[frame];

	while (builder->path.length) {
		frame = builder->path.items[--builder->path.length];

		uint32_t function = function_list_add_symbol(data->functions,
							     frames[frame].function);

		if (frames[frame].is_cut)
			known = extend(data, known,
				       function_list_add_placeholder(data->functions,
								     STACK_CUT_NAME));
		if (!data->functions->items[function].is_hidden)
			known = extend(data, known, function);
		builder->stacks[frame] = known;
	}
	*stack = known - 1;
	return known != NO_ROOM;
}

static uint32_t add_sample(struct builder *builder, const struct sample *sample)
{
	struct page_data *data = builder->data;
	const struct locator locator = locator_by_line(builder->costs->selection.locator);
	const struct frame *frame = &builder->costs->stacks.items[sample->stack];
	uint32_t function = function_list_add_symbol(data->functions, frame->function), stack = 0;
	bool is_hidden = data->functions->items[function].is_hidden;
	size_t buckets = data->sampled.buckets.length;
	struct location location = { 0 };

	if (is_hidden)
		function = function_list_add_placeholder(data->functions, "<hidden modules>");
	if (buckets >= page_data_limit(data, MOST_BUCKETS + MOST_CUT_BUCKETS)) {
		data->has_cut_functions = true;
		stack = add_stack(data, 0, data->cut_function);
	} else if (buckets >= page_data_limit(data, MOST_BUCKETS) ||
		   !find_stack(builder, sample->stack, &stack)) {
		stack = page_cut_stack(data, function);
	} else if (is_hidden) {
		stack = add_stack(data, stack, function);
	}
	if (sample->address && !is_hidden && !data->has_cut_functions)
		location_from(&locator, sample->address, &location);
	return sample_set_add(&data->sampled, (struct sample_bucket){ .stack = stack,
								      .thread = sample->thread,
								      .line = location.line,
								      .path = location.path,
								      .value = sample->value });
}

static int by_time(const void *left, const void *right)
{
	const struct sample *const *a = left, *const *b = right;

	ORDER_BY((*b)->value, (*a)->value);
	ORDER_BY(*a, *b);
	return 0;
}

/* The heaviest first, while there is room.  Returns each one's bucket, for the caller to free. */
static uint32_t *add_samples(struct page_data *data, const struct costs *costs)
{
	size_t count = costs->samples.length;
	AUTO(pointer) const struct sample **order = XNEWVEC(const struct sample *, count + 1);
	struct builder builder = {
		data, costs, XCNEWVEC(uint32_t, costs->stacks.length + 1), { 0 }
	};
	uint32_t *buckets = XNEWVEC(uint32_t, count + 1);

	builder.stacks[FRAME_TOP] = 1;
	for (size_t i = 0; i < count; i++)
		order[i] = &costs->samples.items[i];
	qsort(order, count, sizeof(*order), by_time);
	for (size_t i = 0; i < count; i++)
		if (!costs->stacks.items[order[i]->stack].is_from_bin)
			buckets[order[i] - costs->samples.items] = add_sample(&builder, order[i]);
	free(builder.stacks);
	free(builder.path.items);
	return buckets;
}

static int by_moment(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;

	ORDER_BY(a->time_ns, b->time_ns);
	ORDER_BY(a->sample, b->sample);
	return 0;
}

/* Draws one index of each stride at random, because a fixed step would fall in step with a loop. */
static bool is_drawn(uint64_t index, uint64_t stride)
{
	return index % stride == gmon_mix(index / stride + 1) % stride;
}

/* The draw runs on from thread to thread, or brief ones would all be drawn, or none. */
static void add_series(struct page_data *data, const struct costs *costs, const uint32_t *buckets)
{
	uint64_t count = costs->moments.length, index = 0;

	data->sample_stride = count ? (count - 1) / page_data_limit(data, MOST_MOMENTS) + 1 : 1;
	for (uint32_t thread = 0; thread < data->threads->length; thread++)
		ARRAY_PUSH(data->sampled.series) = (struct moment_series){ .thread = thread };
	FOR_EACH (moment, costs->moments) {
		uint32_t position = costs->samples.items[moment->sample].thread;
		const struct thread *thread = data->threads->items[position];
		struct moment_series *series = &data->sampled.series.items[position];

		series->value_per_moment = thread->series[costs->measure].value_per_moment *
					   (double)data->sample_stride;
		if (!is_drawn(index++, data->sample_stride))
			continue;
		ARRAY_PUSH(series->moments) = (struct moment){
			.sample = buckets[moment->sample],
			.time_ns = process_time_in_run(thread->process, moment->time_ns),
		};
	}
	FOR_EACH (series, data->sampled.series)
		ARRAY_SORT(series->moments, by_moment);
}

static void add_thread_calls(struct page_data *data, const struct costs *costs)
{
	data->has_thread_calls = costs->thread_calls.length <=
				 page_data_limit(data, MOST_THREAD_CALLS);
	if (!data->has_thread_calls)
		return;
	FOR_EACH (each, costs->thread_calls) {
		struct call_count call = *each;

		if (call.caller != CALLER_OUTSIDE)
			call.caller = function_list_add_symbol(data->functions, call.caller);
		call.callee = function_list_add_symbol(data->functions, call.callee);
		ARRAY_PUSH(data->thread_calls) = call;
	}
}

void page_data_init(struct page_data *data, const struct thread_list *threads,
		    struct function_list *functions, double scale)
{
	const struct costs *costs = functions->graph->costs;

	*data = (struct page_data){ .threads = threads, .functions = functions, .scale = scale };
	stack_tree_init(&data->stacks);
	data->cut_function = function_list_add_placeholder(functions, "<callers left out>");

	AUTO(pointer) uint32_t *buckets = add_samples(data, costs);

	add_series(data, costs, buckets);
	add_thread_calls(data, costs);
}

static void sample_set_fini(struct sample_set *set)
{
	FOR_EACH (series, set->series)
		free(series->moments.items);
	free(set->series.items);
	free(set->buckets.items);
	counter_fini(&set->index);
}

void page_data_fini(struct page_data *data)
{
	FOR_EACH (track, data->tracks) {
		free(track->calls.items);
		for (int kind = 0; kind < STALL_KINDS; kind++)
			free(track->stalls[kind].items);
		free(track->marks.items);
	}
	free(data->tracks.items);
	free(data->thread_calls.items);
	sample_set_fini(&data->sampled);
	sample_set_fini(&data->elapsed);
	stack_tree_fini(&data->stacks);
	strings_fini(&data->texts);
}
