/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A thread's ticks are numbered, and laid out in rounds of 2, 3, 4... ticks.  It is in step if,
 * for some length, the place in the round tells when it wakes up, or which call it is in.
 */
#include "diagnostics/lockstep.h"

#include <math.h>

enum {
	/* This many of a thread's samples are looked at, from the middle of its life. */
	MOST_SAMPLES = 4096,
	LONGEST_ROUND = 256,
	/* With more points in a round, one of them is less than 3% of the time. */
	MOST_POINTS = 36,
	/* A thread that never sleeps may be in step by chance, which seldom lasts. */
	LEAST_ROUNDS_OF_WAKING = 12,
	LEAST_ROUNDS_OF_CALLS = 48,
};

struct tick_sample {
	double time_ns;
	uint32_t node;
	int64_t tick;
};

struct tick_samples {
	struct tick_sample *items;
	size_t length, capacity;
	double weight_ns;
};

/* A frame of one thread.  The frames are numbered from 1, and 0 stands for the whole thread. */
struct node_facts {
	uint32_t parent;
	uint64_t total_periods;
	bool is_in_call;
};

static int by_time(const void *left, const void *right)
{
	const struct tick_sample *a = left, *b = right;

	ORDER_BY(a->time_ns, b->time_ns);
	return 0;
}

/* The profile's start is not on a tick, so the samples must show where the ticks are. */
static void number_ticks(struct tick_samples samples, double tick_ns)
{
	double across = 0, up = 0;

	FOR_EACH (sample, samples) {
		across += cos(2 * M_PI * sample->time_ns / tick_ns);
		up += sin(2 * M_PI * sample->time_ns / tick_ns);
	}

	double offset = atan2(up, across) / (2 * M_PI);

	FOR_EACH (sample, samples)
		sample->tick = llround(sample->time_ns / tick_ns - offset + 1);
}

/* Samples that are more than longest_gap ticks apart have a sleep between them. */
static bool wakes_in_step(struct tick_samples samples, int64_t length, int64_t longest_gap)
{
	/* A start that wanders evenly over the time between two points has a third. */
	const double most_disorder = 0.3;
	double wakes[LONGEST_ROUND] = { 0 }, rounds = 0, disorder = 0;
	int64_t last_round = -1;

	for (size_t i = 1; i < samples.length; i++) {
		int64_t tick = samples.items[i].tick;

		if (tick - samples.items[i - 1].tick <= longest_gap)
			continue;
		wakes[tick % length]++;
		rounds += tick / length != last_round;
		last_round = tick / length;
	}
	if (rounds < LEAST_ROUNDS_OF_WAKING || (double)samples.length > MOST_POINTS * rounds)
		return false;
	for (int64_t place = 0; place < length; place++)
		disorder += wakes[place] / rounds * (1 - wakes[place] / rounds);
	/* Chance alone can make a few rounds that orderly. */
	return disorder < most_disorder * fmin(1, rounds / LEAST_ROUNDS_OF_WAKING - 0.9);
}

/* This test is for a thread whose work is briefer than a tick, and only sometimes reaches one. */
static bool falls_on_few_places(struct tick_samples samples, int64_t length)
{
	const double most_places = 12, most_part_of_round = 0.7, deviations_of_chance = 8;
	double seen[LONGEST_ROUND] = { 0 }, pairs = 0, rounds = 0;
	double all_pairs = (double)samples.length * ((double)samples.length - 1) / 2;
	double pairs_by_chance = all_pairs / (double)length;

	FOR_EACH (sample, samples) {
		pairs += seen[sample->tick % length]++;
		rounds = fmax(rounds, seen[sample->tick % length]);
	}
	/* With samples spread evenly over n places, one pair in n has the same place. */
	return rounds >= LEAST_ROUNDS_OF_WAKING &&
	       all_pairs < pairs * fmin(most_places, most_part_of_round * (double)length) &&
	       pairs - pairs_by_chance > deviations_of_chance * sqrt(pairs_by_chance);
}

static bool calls_in_step(struct tick_samples samples, int64_t length,
			  const struct node_facts *nodes)
{
	const double most_disorder = 0.15, most_part_of_chance = 0.25;
	double seen[LONGEST_ROUND] = { 0 }, inside[LONGEST_ROUND] = { 0 };
	double all = (double)samples.length, all_inside = 0, rounds = 0, disorder = 0;

	FOR_EACH (sample, samples) {
		int64_t place = sample->tick % length;

		rounds = fmax(rounds, ++seen[place]);
		inside[place] += nodes[sample->node].is_in_call;
		all_inside += nodes[sample->node].is_in_call;
	}
	for (int64_t place = 0; place < length; place++)
		if (seen[place] > 0)
			disorder += inside[place] * (1 - inside[place] / seen[place]);
	return rounds >= LEAST_ROUNDS_OF_CALLS && disorder < most_disorder * rounds &&
	       disorder < most_part_of_chance * all_inside * (1 - all_inside / all);
}

/* A phase is a call that has much of its thread's time, but clearly less than its caller. */
static bool is_phase(const struct node_facts *nodes, uint32_t node)
{
	uint64_t own = nodes[node].total_periods, least = nodes[0].total_periods / 20;

	return own > least && nodes[nodes[node].parent].total_periods - own > least;
}

/* The time that one entry in the list of sample times stands for. */
static double entry_ns(const struct process *process)
{
	return (double)process->size.periods_per_moment * process_period_ns(process);
}

/* Sorts the samples and numbers their ticks, and returns those that are looked at. */
static struct tick_samples choose_samples(const struct process *process,
					  struct tick_samples samples)
{
	ARRAY_SORT(samples, by_time);
	if (samples.length > MOST_SAMPLES) {
		samples.items += (samples.length - MOST_SAMPLES) / 2;
		samples.length = MOST_SAMPLES;
	}
	number_ticks(samples, (double)process->tick_ns);
	return samples;
}

static bool wakes_in_any_step(const struct process *process, struct tick_samples samples)
{
	int64_t longest_gap = (int64_t)ceil(entry_ns(process) / (double)process->tick_ns);

	for (int64_t length = 2; length <= LONGEST_ROUND; length++)
		if (wakes_in_step(samples, length, longest_gap) ||
		    falls_on_few_places(samples, length))
			return true;
	return false;
}

static bool repeats_in_step(const struct process *process, const struct thread *thread,
			    struct tick_samples samples, struct node_facts *nodes)
{
	uint32_t count = thread->end_frame - thread->first_frame;
	/* Gaps between the samples of a thread that seldom sleeps are other threads' turns. */
	bool sleeps = thread->sleeps >= samples.length / MOST_POINTS + LEAST_ROUNDS_OF_WAKING;

	samples = choose_samples(process, samples);
	if (sleeps && wakes_in_any_step(process, samples))
		return true;
	for (uint32_t call = 1; call <= count; call++) {
		if (!is_phase(nodes, call))
			continue;
		for (uint32_t node = 1; node <= count; node++)
			nodes[node].is_in_call = node == call ||
						 nodes[nodes[node].parent].is_in_call;
		for (int64_t length = 2; length <= MOST_POINTS; length++)
			if (calls_in_step(samples, length, nodes))
				return true;
	}
	return false;
}

/* If a thread sleeps much more or much less often, its waking has little to do with the ticks. */
static bool sleeps_as_often_as_ticks(const struct process *process, const struct thread *thread,
				     double thread_ns)
{
	const double least_sleeps_per_tick = 0.05, most_sleeps_per_tick = 50;
	double sleeps_per_tick = (double)thread->sleeps * (double)process->tick_ns / thread_ns;

	return thread->sleeps >= LEAST_ROUNDS_OF_WAKING &&
	       sleeps_per_tick > least_sleeps_per_tick && sleeps_per_tick < most_sleeps_per_tick;
}

/* A thread that wakes at any moment gets as many ticks as its time is worth. */
static bool has_unfair_ticks(const struct thread *thread, double thread_ns)
{
	const double least_error = 0.05;

	return (double)thread->tick_error_ns > least_error * thread_ns;
}

/* After a brief preemption, the next turn starts between ticks too, which is fair. */
static bool is_crowded(const struct process *process, const struct thread *thread)
{
	enum { LEAST_PREEMPTED_PERCENT = 10 };

	return thread->is_ticks_only && thread->preempted_percent > LEAST_PREEMPTED_PERCENT &&
	       (!process->has_ready_time || process->ready_ns > process->cpu_ns / 4);
}

static uint32_t node_of(const struct thread *thread, uint32_t frame)
{
	return frame == FRAME_TOP ? 0 : frame - thread->first_frame + 1;
}

/* For the caller to free. */
static struct node_facts *describe_nodes(const struct thread *thread,
					 const struct stack_tree *stacks)
{
	uint32_t count = thread->end_frame - thread->first_frame;
	struct node_facts *nodes = XCNEWVEC(struct node_facts, count + 1);

	FOR_EACH (sample, thread->series[MEASURE_CPU_TIME].samples)
		nodes[node_of(thread, sample->stack)].total_periods +=
			(uint64_t)(sample->value / process_period_ns(thread->process) + 0.5);
	for (uint32_t node = count; node; node--) {
		nodes[node].parent = node_of(thread,
					     stacks->items[thread->first_frame + node - 1].parent);
		nodes[nodes[node].parent].total_periods += nodes[node].total_periods;
	}
	return nodes;
}

/* The items are the caller's to free. */
static struct tick_samples gather_samples(const struct thread *thread)
{
	const struct series *series = &thread->series[MEASURE_CPU_TIME];
	struct tick_samples samples = { 0 };

	FOR_EACH (moment, series->moments) {
		if (!moment->is_tick)
			continue;
		samples.weight_ns += series->value_per_moment;
		/* A sample has a moment for each of its periods. */
		if (!samples.length || ARRAY_LAST(samples).time_ns != moment->time_ns)
			ARRAY_PUSH(samples) = (struct tick_sample){
				moment->time_ns,
				.node = node_of(thread, series->samples.items[moment->sample].stack)
			};
	}
	return samples;
}

static void add_thread(struct lockstep *lockstep, const struct process *process,
		       const struct thread *thread, struct tick_samples samples,
		       struct node_facts *nodes)
{
	uint64_t periods = nodes->total_periods;
	double thread_ns = (double)periods * process_period_ns(process);
	bool is_on_crowded_cpu = is_crowded(process, thread);

	if (sleeps_as_often_as_ticks(process, thread, thread_ns) &&
	    (is_on_crowded_cpu || has_unfair_ticks(thread, thread_ns)))
		lockstep->in_step_ns += thread_ns;
	else if (samples.length && repeats_in_step(process, thread, samples, nodes))
		lockstep->in_step_ns += samples.weight_ns;
	else if (is_on_crowded_cpu)
		lockstep->crowded_ns += thread_ns;
}

void lockstep_add(struct lockstep *lockstep, const struct process *process,
		  const struct stack_tree *stacks)
{
	enum { SHORTEST_TICK_NS = 10000 }; /* the moments of samples are no finer */

	if (process->tick_ns < SHORTEST_TICK_NS)
		return;

	/* A program may start a thread for each round, so brief threads are taken as one. */
	struct tick_samples brief = { 0 };

	FOR_EACH (thread, process->threads) {
		AUTO(pointer) struct node_facts *nodes = describe_nodes(thread, stacks);
		struct tick_samples samples = gather_samples(thread);
		bool is_brief = samples.length < LEAST_ROUNDS_OF_WAKING || thread->thread_count > 1;

		if (is_brief) {
			FOR_EACH (sample, samples)
				ARRAY_PUSH(brief) = *sample;
			brief.weight_ns += samples.weight_ns;
		}
		if (nodes->total_periods)
			add_thread(lockstep, process, thread,
				   is_brief ? (struct tick_samples){ 0 } : samples, nodes);
		free(samples.items);
	}
	if (wakes_in_any_step(process, choose_samples(process, brief)))
		lockstep->in_step_ns += brief.weight_ns;
	free(brief.items);
}
