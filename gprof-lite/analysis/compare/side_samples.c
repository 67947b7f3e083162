/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/side_samples.h"

/* Fewer cannot tell their spread. */
enum { LEAST_RUNS = 3 };

/* The sums of one cost over the runs, from which its spread follows. */
struct power_sums {
	double sum, squares;
};

static uint64_t as_count(double value)
{
	return (uint64_t)fmin(value, 1e18);
}

uint32_t side_samples_run_of(struct side_samples *samples, const struct costs *costs,
			     const struct sample *sample)
{
	if (sample->thread == NO_POSITION)
		return NO_POSITION;

	uint64_t id = costs->selection.threads.items[sample->thread]->process->run_id;

	return (uint32_t)counter_position(&samples->runs, (struct counter_key){ .first = id });
}

static double cost_without_callers(const struct costs *costs)
{
	const struct frame *frames = costs->stacks.items;
	AUTO(pointer) bool *lacks_callers = XCNEWVEC(bool, costs->stacks.length);
	double cost = 0;

	for (size_t i = 1; i < costs->stacks.length; i++)
		lacks_callers[i] = lacks_callers[frames[i].parent] || frames[i].is_cut ||
				   frames[i].function == SYMBOL_ID_UNKNOWN ||
				   frames[i].function == SYMBOL_ID_UNSAMPLED;
	FOR_EACH (sample, costs->samples)
		if (lacks_callers[sample->stack])
			cost += sample->value;
	return cost;
}

void side_samples_init(struct side_samples *samples, const struct costs *costs)
{
	const struct profile *profile = costs->profile;
	/* A process's CPU clock says nothing of a part of its run, or of another measure. */
	bool uses_clock = costs->measure == MEASURE_CPU_TIME && !costs->is_narrowed &&
			  time_range_is_whole(costs->selection.settings->range);

	*samples = (struct side_samples){ .period = costs_period(costs,
								 costs->sampling->lowest_rate) };
	FOR_EACH_PROCESS (process, *profile)
		counter_add(&samples->runs, (struct counter_key){ .first = process->run_id },
			    uses_clock ? process->cpu_ns : 0);
	FOR_EACH (sample, costs->samples) {
		uint32_t run = side_samples_run_of(samples, costs, sample);

		if (!uses_clock && run != NO_POSITION)
			samples->runs.items[run].count += as_count(sample->value);
	}
	samples->without_callers = cost_without_callers(costs);
	samples->run_count = samples->runs.length + profile->classic_files;
	samples->knows_spread = samples->runs.length >= LEAST_RUNS && !profile->classic_files;
}

void side_samples_fini(struct side_samples *samples)
{
	free(samples->items);
	free(samples->frames.items);
	counter_fini(&samples->runs);
}

void side_samples_add_callees(const struct side_samples *samples, double *by_frame)
{
	for (size_t i = samples->frames.length; i-- > 1;)
		by_frame[samples->frames.items[i].parent] += by_frame[i];
}

double *side_samples_by_change(const struct side_samples *samples, const double *by_frame,
			       size_t change_count)
{
	double *sums = XCNEWVEC(double, change_count);

	for (size_t i = 1; i < samples->frames.length; i++)
		if (samples->frames.items[i].is_outermost)
			sums[samples->frames.items[i].key] += by_frame[i];
	return sums;
}

static struct counter_key key_in_run(uint64_t position, uint64_t run)
{
	return (struct counter_key){ position, run, 0 };
}

static int callees_first(const void *left, const void *right)
{
	const struct counted *a = left, *b = right;

	ORDER_BY(b->key.first, a->key.first);
	return 0;
}

/* Visits only the frames that each run has, since runs may be many and have few in common. */
static void add_totals_of_runs(const struct side_samples *samples, struct counter *totals)
{
	const struct keyed_frame *frames = samples->frames.items;
	AUTO(counter) struct counter below = { 0 };
	ARRAY(struct counted) order = { 0 };

	FOR_EACH (sample, *samples)
		if (sample->run != NO_POSITION)
			counter_add(&below, key_in_run(sample->frame, sample->run),
				    as_count(sample->value));
	for (size_t i = 0; i < below.length; i++) {
		struct counter_key key = below.items[i].key;

		ARRAY_PUSH(order) = below.items[i];
		counter_position(&below, key_in_run(frames[key.first].parent, key.second));
	}
	ARRAY_SORT(order, callees_first);
	FOR_EACH (item, order) {
		const struct keyed_frame *frame = &frames[item->key.first];
		uint64_t run = item->key.second, value = *counter_count(&below, item->key);

		if (item->key.first == FRAME_TOP)
			break;
		counter_add(&below, key_in_run(frame->parent, run), value);
		if (frame->is_outermost)
			counter_add(totals, key_in_run(frame->key, run), value);
	}
	free(order.items);
}

static void power_sums_add(struct power_sums *power_sums, uint64_t cost)
{
	power_sums->sum += (double)cost;
	power_sums->squares += (double)cost * (double)cost;
}

/* Takes the cost of each change in each run.  The caller frees the result. */
static struct power_sums *sum_over_runs(const struct counter *costs, size_t change_count)
{
	struct power_sums *sums = XCNEWVEC(struct power_sums, change_count);

	FOR_EACH (cost, *costs)
		power_sums_add(&sums[cost->key.first], cost->count);
	return sums;
}

/* The relative standard error of the sum. */
static double find_spread(const struct side_samples *samples, struct power_sums sums,
			  double without_samples)
{
	double count = (double)samples->run_count;

	if (sums.sum <= 0)
		return without_samples;
	return sqrt(fmax(count * sums.squares / pow(sums.sum, 2) - 1, 0) / (count - 1));
}

void side_samples_find_spreads(const struct side_samples *samples, enum side side,
			       struct changes *changes, struct change *whole)
{
	AUTO(counter) struct counter selves = { 0 }, totals = { 0 };
	struct power_sums of_runs = { 0 };

	FOR_EACH (run, samples->runs)
		power_sums_add(&of_runs, run->count);
	FOR_EACH (sample, *samples)
		if (sample->run != NO_POSITION)
			counter_add(&selves, key_in_run(sample->change, sample->run),
				    as_count(sample->value));
	add_totals_of_runs(samples, &totals);

	AUTO(pointer) struct power_sums *of_selves = sum_over_runs(&selves, changes->length);
	AUTO(pointer) struct power_sums *of_totals = sum_over_runs(&totals, changes->length);
	double of_whole = find_spread(samples, of_runs, 0);

	whole->self.spread[side] = of_whole;
	/* Time that no sample saw has no spread of its own. */
	for (size_t i = 0; i < changes->length; i++) {
		changes->items[i].self.spread[side] = find_spread(samples, of_selves[i], of_whole);
		changes->items[i].total.spread[side] = find_spread(samples, of_totals[i], of_whole);
	}
}
