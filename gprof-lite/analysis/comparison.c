/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/comparison.h"

#include <math.h>

/* For all the functions together. */
#define FALSE_ALARM_RATE 0.02

enum { LEAST_RUNS = 3 };

struct noise {
	double period_ns;
	double spread; /* the relative standard error of the sum of the runs */
	size_t run_count;
};

static struct noise find_noise(struct compared side)
{
	const struct sum *sum = side.graph->tally->sum;
	AUTO(counter) struct counter times = { 0 };
	double mean = 0, squares = 0;

	FOR_EACH_PROCESS (process, *side.runs)
		counter_add(&times, (struct counter_key){ .first = process->chunk.run_id },
			    process->chunk.cpu_ns);

	double count = (double)times.length;
	struct noise noise = { sum->lowest_rate ? NS_PER_UNIT / sum->lowest_rate : 0, 0,
			       times.length + sum->profile_count };

	FOR_EACH (run, times)
		mean += (double)run->count / count;
	FOR_EACH (run, times)
		squares += pow((double)run->count - mean, 2);
	if (times.length >= LEAST_RUNS && mean > 0)
		noise.spread = sqrt(squares / (count - 1) / count) / mean;
	return noise;
}

static void add_side(struct comparison *comparison, struct counter *index,
		     const struct graph *graph, enum side side)
{
	FOR_EACH (row, graph->rows) {
		const char *name = strings_keep(&comparison->names, row->node->name);
		size_t position =
			counter_position(index, (struct counter_key){ .first = (uintptr_t)name });
		uint64_t calls = row->part->is_entry ? row->node->calls + row->node->inner_calls :
						       0;

		if (position == comparison->changes.length)
			ARRAY_PUSH(comparison->changes) = (struct change){ .name = name };
		comparison->changes.items[position].time_ns[side] += row->part->self_ns;
		comparison->changes.items[position].calls[side] += calls;
		comparison->total.calls[side] += calls;
		if (row->part->place.symbol != SYMBOL_ID_PROFILER)
			comparison->total.time_ns[side] += row->part->self_ns;
	}
}

/* Samples are taken as a Poisson process, which overstates their noise. */
static void judge(struct change *change, const struct noise noises[SIDES], double deviations)
{
	double variance = 0;

	for (int side = OLD; side < SIDES; side++)
		variance += (change->time_ns[side] + noises[side].period_ns) *
				    noises[side].period_ns +
			    pow(change->time_ns[side] * noises[side].spread, 2);
	change->is_beyond_noise = fabs(change_growth(change, MEASURE_TIME)) >
				  deviations * sqrt(variance);
}

static int by_size(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	ORDER_BY(fabs(change_growth(b, MEASURE_TIME)), fabs(change_growth(a, MEASURE_TIME)));
	ORDER_BY(fabs(change_growth(b, MEASURE_CALLS)), fabs(change_growth(a, MEASURE_CALLS)));
	return strcmp(a->name, b->name);
}

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES])
{
	AUTO(counter) struct counter index = { 0 };
	struct noise noises[SIDES] = { find_noise(sides[OLD]), find_noise(sides[NEW]) };
	double tests = 1;

	*comparison = (struct comparison){ .total.name = "<total>",
					   .knows_spread = noises[OLD].spread > 0 &&
							   noises[NEW].spread > 0 };
	add_side(comparison, &index, sides[OLD].graph, OLD);
	add_side(comparison, &index, sides[NEW].graph, NEW);
	FOR_EACH (change, comparison->changes)
		tests += change->time_ns[OLD] + change->time_ns[NEW] > 0;

	/* The more functions there are, the further one strays by chance. */
	double deviations = sqrt(2 * log(tests / FALSE_ALARM_RATE));

	FOR_EACH (change, comparison->changes)
		judge(change, noises, deviations);
	judge(&comparison->total, noises, deviations);
	ARRAY_SORT(comparison->changes, by_size);
	if (noises[OLD].run_count != noises[NEW].run_count)
		note("the old profile has %zu runs and the new one %zu; their sums are compared as they are",
		     noises[OLD].run_count, noises[NEW].run_count);
}

void comparison_fini(struct comparison *comparison)
{
	free(comparison->changes.items);
	strings_fini(&comparison->names);
}

static bool exceeds(const struct change *change, enum measure_kind kind, double limit)
{
	return change_growth(change, kind) > limit &&
	       (kind == MEASURE_CALLS || change->is_beyond_noise);
}

const struct change *comparison_find_regression(const struct comparison *comparison,
						enum measure_kind kind, double percent)
{
	const struct change *total = &comparison->total;
	double limit = percent / 100 *
		       (kind == MEASURE_TIME ? total->time_ns[OLD] : (double)total->calls[OLD]);

	if (exceeds(total, kind, limit))
		return total;
	FOR_EACH (change, comparison->changes)
		if (strcmp(change->name, "<profiler>") != 0 && exceeds(change, kind, limit))
			return change;
	return NULL;
}
