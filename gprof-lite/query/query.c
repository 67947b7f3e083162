/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/query.h"

#include "query/stacks.h"

static bool is_in_range(const struct thread *thread, const struct moment *moment,
			struct time_range range)
{
	return time_range_has(time_range_for(range, thread->process),
			      process_time_in_run(thread->process, moment->time_ns));
}

/*
 * Returns a copy of the series' samples, for the caller to free.  In a range of time, each has only
 * the value of its moments in that range.
 */
static struct sample *copy_samples(const struct thread *thread, const struct series *series,
				   struct time_range range)
{
	size_t count = series->samples.length;
	struct sample *samples = XNEWVEC(struct sample, count);

	for (size_t i = 0; i < count; i++)
		samples[i] = series->samples.items[i];
	if (time_range_is_whole(range))
		return samples;
	for (size_t i = 0; i < count; i++)
		samples[i].value = 0;
	FOR_EACH (moment, series->moments)
		if (is_in_range(thread, moment, range))
			samples[moment->sample].value++;
	for (size_t i = 0; i < count; i++)
		samples[i].value *= series->value_per_moment;
	return samples;
}

static struct location location_of_sample(const struct costs *costs, const struct sample *sample)
{
	struct location location = { .symbol = costs->stacks.items[sample->stack].function };

	if (sample->address)
		location_from(&costs->selection.locator, sample->address, &location);
	return location;
}

static uint32_t add_sample(struct costs *costs, struct sample sample, uint32_t thread)
{
	if (sample.value <= 0)
		return NO_POSITION;

	struct location location = location_of_sample(costs, &sample);

	costs->sampled += sample.value;
	sample.thread = thread;
	return costs_add_sample(costs, sample, &location);
}

/* The positions say what each sample that a moment may refer to has become in the costs. */
static void add_moment(struct costs *costs, struct moment moment, const uint32_t *positions)
{
	moment.sample = positions[moment.sample];
	if (moment.sample != NO_POSITION)
		ARRAY_PUSH(costs->moments) = moment;
}

static struct thread_share thread_share(uint32_t thread, const struct sample *sample)
{
	return (struct thread_share){ thread, sample->value > 0 ? sample->stack : FRAME_TOP,
				      sample->value, INFINITY, -INFINITY };
}

/* The samples are the rewritten copies of those of the thread at that position. */
static void add_shares(struct costs *costs, uint32_t position, const struct sample *samples)
{
	const struct thread *thread = costs->selection.threads.items[position];
	const struct series *series = &thread->series[costs->measure];
	size_t first = costs->shares.length;

	for (size_t i = 0; i < series->samples.length; i++)
		ARRAY_PUSH(costs->shares) = thread_share(position, &samples[i]);
	FOR_EACH (moment, series->moments) {
		struct thread_share *share = &costs->shares.items[first + moment->sample];

		if (is_in_range(thread, moment, costs->selection.settings->range)) {
			share->first_ns = fmin(share->first_ns, moment->time_ns);
			share->last_ns = fmax(share->last_ns, moment->time_ns);
		}
	}
}

/* There may be millions, and a growing array would take up to three times their memory. */
static void reserve_moments(struct costs *costs)
{
	size_t count = 0;

	FOR_EACH (thread, costs->selection.threads)
		count += (*thread)->series[costs->measure].moments.length;
	ARRAY_RESERVE(costs->moments, count);
}

static void add_thread(struct stack_rewriter *rewriter, uint32_t position)
{
	struct costs *costs = rewriter->costs;
	const struct thread *thread = costs->selection.threads.items[position];
	const struct series *series = &thread->series[costs->measure];
	size_t count = series->samples.length;

	if (!count)
		return;

	const struct selection_settings *settings = costs->selection.settings;
	AUTO(pointer) struct sample *samples = copy_samples(thread, series, settings->range);
	AUTO(pointer) uint32_t *positions = XNEWVEC(uint32_t, count);

	stacks_rewrite(rewriter, thread, samples, count);
	for (size_t i = 0; i < count; i++)
		positions[i] = add_sample(costs, samples[i], position);
	if (settings->with_shares)
		add_shares(costs, position, samples);
	if (settings->with_moments)
		FOR_EACH (moment, series->moments)
			if (is_in_range(thread, moment, settings->range))
				add_moment(costs, *moment, positions);
	if (!time_range_is_whole(settings->range) &&
	    series->value_per_moment > costs_period(costs, costs->sampling->lowest_rate))
		costs->thinned_period = series->value_per_moment;
}

/* Unsampled time has no moments, so no range of time has any of it. */
static void add_unattributed(struct stack_rewriter *rewriter)
{
	struct costs *costs = rewriter->costs;

	FOR_EACH (each, costs->profile->unattributed.series[costs->measure].samples) {
		struct frame frame = costs->profile->stacks.items[each->stack];
		struct sample sample = *each;

		if (frame.is_from_bin) {
			costs->sampled += sample.value;
			bin_share_out(rewriter, &sample);
		} else if (time_range_is_whole(costs->selection.settings->range)) {
			sample.stack = stack_tree_add(&costs->stacks, frame);
			ARRAY_PUSH(costs->shares) = thread_share(NO_POSITION, &sample);
			add_sample(costs, sample, NO_POSITION);
		}
	}
}

/* Two sites that fit an arc matter only if the report tells them apart. */
static bool sites_differ(const struct locator *locator, const struct unsure_site *site)
{
	struct location first, last;

	return location_of_call(locator, site->first, &first) &&
	       location_of_call(locator, site->last, &last) &&
	       (first.symbol != last.symbol || first.path != last.path || first.line != last.line);
}

static void add_unattributed_arcs(struct costs *costs)
{
	FOR_EACH (arc, costs->profile->unattributed.arcs)
		costs_add_arc(costs, arc);
	FOR_EACH (site, costs->profile->unsure_sites)
		if (sites_differ(&costs->selection.locator, site))
			costs->calls_of_unsure_site += site->count;
}

static struct counter_key key_of(const struct arc *arc)
{
	return (struct counter_key){ arc->caller, arc->callee, 0 };
}

/* The counter has, for each arc, the position of its pair of functions in the calls. */
static void add_thread_calls(struct costs *costs, struct counter *call_of_arc)
{
	const struct thread_list *threads = &costs->selection.threads;
	AUTO(counter) struct counter counts = { 0 };

	for (uint32_t thread = 0; thread < threads->length; thread++)
		FOR_EACH (arc, threads->items[thread]->arcs) {
			uint64_t call = *counter_count(call_of_arc, key_of(arc));

			if (call != NO_POSITION)
				counter_add(&counts, (struct counter_key){ thread, call, 0 },
					    arc->count);
		}
	FOR_EACH (item, counts) {
		const struct call_count *call = &costs->calls.items[item->key.second];

		ARRAY_PUSH(costs->thread_calls) = (struct call_count){
			call->caller, call->callee, item->count, .thread = (uint32_t)item->key.first
		};
	}
}

/* Threads mostly have the same arcs, and rewriting one reads code, so they are summed first. */
static void add_thread_arcs(const struct stack_rewriter *rewriter)
{
	struct costs *costs = rewriter->costs;
	AUTO(counter) struct counter arcs = { 0 };

	FOR_EACH (thread, costs->selection.threads)
		FOR_EACH (arc, (*thread)->arcs)
			counter_add(&arcs, key_of(arc), arc->count);
	FOR_EACH (item, arcs) {
		struct arc arc = { item->key.first, item->key.second, item->count };

		arc.caller = stacks_rewrite_caller(rewriter, &arc);
		ARRAY_PUSH(costs->arcs) = arc;
		item->count = costs_add_arc(costs, &arc).call;
	}
	if (costs->selection.settings->with_thread_calls)
		add_thread_calls(costs, &arcs);
}

/*
 * A call that only stacks show gets a count of 0, except for recursion, which needs no line of its
 * own.  Where the filter deletes the call, the frame loses its callers.
 */
static struct call_position add_call_of_frame(struct costs *costs, struct frame *frame)
{
	struct call_position position = { NO_POSITION, NO_POSITION };

	if (frame->parent == FRAME_TOP || !frame->site ||
	    frame->function == costs->stacks.items[frame->parent].function)
		return position;
	position = costs_add_uncounted_call(costs, frame->site, frame->function);
	if (position.call == NO_POSITION)
		frame->parent = FRAME_TOP;
	return position;
}

static void add_frame_costs(struct costs *costs)
{
	counter_fini(&costs->stacks.index);
	ARRAY_RESERVE(costs->frames, costs->stacks.length);
	FOR_EACH (frame, costs->stacks)
		ARRAY_PUSH(costs->frames) = (struct frame_cost){ 0,
								 add_call_of_frame(costs, frame) };
	FOR_EACH (sample, costs->samples)
		if (!frame_is_only_a_bin(&costs->stacks.items[sample->stack]))
			costs->frames.items[sample->stack].self += sample->value;
}

/* A function that was called needs a part to show its calls with, even if it has no samples. */
static void add_parts_of_callees(struct costs *costs)
{
	AUTO(symbol_set) struct symbol_set called = { 0 };

	FOR_EACH (call, costs->calls)
		symbol_set_add(&called, call->callee);
	for (uint32_t id = 0; symbol_set_seek(&called, &id); id++) {
		struct location location = location_of_symbol(&costs->selection.locator, id);

		costs_add_part(costs, &location);
	}
}

void query(struct costs *costs, const struct selection *selection, enum measure_id measure)
{
	AUTO(stack_rewriter)
	struct stack_rewriter rewriter = { .costs = costs, .shown.costs = costs };

	costs_init(costs, selection, measure);
	if (selection->settings->with_moments)
		reserve_moments(costs);
	for (uint32_t thread = 0; thread < selection->threads.length; thread++)
		add_thread(&rewriter, thread);
	if (selection->with_unattributed)
		add_unattributed(&rewriter);
	if (costs->has_counts && selection->with_unattributed)
		add_unattributed_arcs(costs);
	if (costs->has_counts)
		add_thread_arcs(&rewriter);
	add_frame_costs(costs);
	add_parts_of_callees(costs);
}

/* What a frame of the whole tree has become in the narrowed one. */
struct narrowed_frame {
	uint32_t frame; /* FRAME_TOP if it is outside the roots */
	uint32_t depth; /* in shown frames */
	bool is_too_deep; /* the frame is then its deepest caller that is kept */
	uint64_t call_address; /* in that caller, or 0 if it is not known */
};

static struct narrowed_frame narrow_frame(struct costs *costs, struct frame frame,
					  struct narrowed_frame parent,
					  const struct symbol_set *roots, uint64_t most_depth)
{
	bool is_shown = filter_shows(costs->selection.filter,
				     &costs->symtab->symbols.items[frame.function]);

	if (parent.is_too_deep)
		return parent;
	if (parent.depth >= most_depth)
		return (struct narrowed_frame){ parent.frame, parent.depth, true,
						frame.site ? frame.site - 1 : 0 };
	if (roots && parent.frame == FRAME_TOP) {
		if (!symbol_set_has(roots, frame.function))
			return parent;
		frame = (struct frame){ .function = frame.function };
	}
	frame.parent = parent.frame;
	return (struct narrowed_frame){ stack_tree_add(&costs->stacks, frame),
					.depth = parent.depth + is_shown };
}

/* The filter has already chosen the sample, by the location where it was taken. */
static uint32_t add_narrowed_sample(struct costs *costs, struct sample sample,
				    struct narrowed_frame narrowed)
{
	uint32_t function = costs->stacks.items[narrowed.frame].function;
	struct location location = location_of_symbol(&costs->selection.locator, function);

	if (narrowed.frame == FRAME_TOP)
		return NO_POSITION;
	sample.stack = narrowed.frame;
	if (narrowed.is_too_deep) {
		sample.address = narrowed.call_address;
		sample.folded = 0;
	}
	if (sample.address)
		location_from(&costs->selection.locator, sample.address, &location);
	costs_add_any_part(costs, &location)->self += sample.value;
	costs->sampled += sample.value;
	ARRAY_PUSH(costs->samples) = sample;
	return (uint32_t)costs->samples.length - 1;
}

void query_narrowed(struct costs *costs, const struct costs *whole, const struct symbol_set *roots,
		    uint64_t most_depth)
{
	AUTO(pointer)
	struct narrowed_frame *frames = XCNEWVEC(struct narrowed_frame, whole->stacks.length);
	AUTO(pointer) uint32_t *positions = XNEWVEC(uint32_t, whole->samples.length + 1);

	costs_init(costs, &whole->selection, whole->measure);
	costs->is_narrowed = true;
	costs->has_counts = false;
	costs->thinned_period = whole->thinned_period;
	for (size_t i = 1; i < whole->stacks.length; i++) {
		struct frame frame = whole->stacks.items[i];

		frames[i] = narrow_frame(costs, frame, frames[frame.parent], roots, most_depth);
	}
	for (size_t i = 0; i < whole->samples.length; i++) {
		struct sample sample = whole->samples.items[i];

		positions[i] = add_narrowed_sample(costs, sample, frames[sample.stack]);
	}
	FOR_EACH (moment, whole->moments)
		add_moment(costs, *moment, positions);
	FOR_EACH (share, whole->shares)
		if (frames[share->stack].frame != FRAME_TOP) {
			ARRAY_PUSH(costs->shares) = *share;
			ARRAY_LAST(costs->shares).stack = frames[share->stack].frame;
		}
	add_frame_costs(costs);
	add_parts_of_callees(costs);
}

/* Stacks take most of a query's time and memory, and are the same by line, so they are shared. */
void query_by_line(struct costs *costs, const struct costs *whole)
{
	struct selection by_line = whole->selection;

	by_line.locator = locator_by_line(by_line.locator);
	/* A bin of a histogram may cover several lines, and must be shared out anew. */
	if (whole->profile->classic_files) {
		query(costs, &by_line, whole->measure);
		costs_close(costs);
		return;
	}
	*costs = *whole;
	costs->selection = by_line;
	costs->owns_only_parts = true;
	memset(&costs->parts, 0, sizeof(costs->parts));
	FOR_EACH (sample, whole->samples) {
		struct location location = location_of_sample(costs, sample);

		costs_add_any_part(costs, &location)->self += sample->value;
	}
	costs_close(costs);
}
