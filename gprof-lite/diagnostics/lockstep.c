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

/* What is known of each node; item 0 is unused. */
struct node_facts {
	uint32_t thread; /* its index */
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

/* For a thread whose work is briefer than a tick, and only sometimes reaches one. */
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

/* Such a call has much of its thread's time, but clearly less than its caller. */
static bool is_phase(const struct process *process, const struct node_facts *nodes, uint32_t node,
		     uint64_t thread_periods)
{
	uint64_t parent = process->nodes.items[node - 1].parent, own = nodes[node].total_periods;

	return parent && own > thread_periods / 20 &&
	       nodes[parent].total_periods - own > thread_periods / 20;
}

/* The time that one entry in the list of sample times stands for. */
static double entry_ns(const struct process *process)
{
	return (double)process_time_stride(process) * process_period_ns(process);
}

/* Sorts and numbers them, and returns those that are looked at. */
static struct tick_samples choose_samples(const struct process *process,
					  struct tick_samples samples)
{
	ARRAY_SORT(samples, by_time);
	if (samples.length > MOST_SAMPLES) {
		samples.items += (samples.length - MOST_SAMPLES) / 2;
		samples.length = MOST_SAMPLES;
	}
	number_ticks(samples, (double)process->chunk.tick_ns);
	return samples;
}

static bool wakes_in_any_step(const struct process *process, struct tick_samples samples)
{
	int64_t longest_gap = (int64_t)ceil(entry_ns(process) / (double)process->chunk.tick_ns);

	for (int64_t length = 2; length <= LONGEST_ROUND; length++)
		if (wakes_in_step(samples, length, longest_gap) ||
		    falls_on_few_places(samples, length))
			return true;
	return false;
}

static bool repeats_in_step(const struct process *process, const struct recorded_thread *thread,
			    struct tick_samples samples, struct node_facts *nodes)
{
	uint64_t thread_periods = nodes[*thread->nodes.items].total_periods;
	/* Gaps between the samples of a thread that seldom sleeps are other threads' turns. */
	bool sleeps = thread->chunk.sleeps >= samples.length / MOST_POINTS + LEAST_ROUNDS_OF_WAKING;

	samples = choose_samples(process, samples);
	if (sleeps && wakes_in_any_step(process, samples))
		return true;
	FOR_EACH (call, thread->nodes) {
		if (!is_phase(process, nodes, *call, thread_periods))
			continue;
		FOR_EACH (node, thread->nodes)
			nodes[*node].is_in_call =
				*node == *call ||
				nodes[process->nodes.items[*node - 1].parent].is_in_call;
		for (int64_t length = 2; length <= MOST_POINTS; length++)
			if (calls_in_step(samples, length, nodes))
				return true;
	}
	return false;
}

static bool is_ticks_only(const struct process *process, const struct recorded_thread *thread)
{
	return thread->chunk.is_ticks_only || (process->chunk.flags & GMON_PROCESS_TICKS_ONLY);
}

/* If it sleeps much more or much less often, its waking has little to do with the ticks. */
static bool sleeps_as_often_as_ticks(const struct process *process,
				     const struct recorded_thread *thread, double thread_ns)
{
	const double least_sleeps_per_tick = 0.05, most_sleeps_per_tick = 50;
	double sleeps_per_tick = (double)thread->chunk.sleeps * (double)process->chunk.tick_ns /
				 thread_ns;

	return thread->chunk.sleeps >= LEAST_ROUNDS_OF_WAKING &&
	       sleeps_per_tick > least_sleeps_per_tick && sleeps_per_tick < most_sleeps_per_tick;
}

/* A thread that wakes at any moment gets as many ticks as its time is worth. */
static bool has_unfair_ticks(const struct recorded_thread *thread, double thread_ns)
{
	const double least_error = 0.05;

	return (double)thread->chunk.tick_error_ns > least_error * thread_ns;
}

/* After a brief preemption, the next turn starts between ticks too, which is fair. */
static bool is_crowded(const struct process *process, const struct recorded_thread *thread)
{
	enum { LEAST_PREEMPTED_PERCENT = 10 };
	const struct gmon_process_chunk *chunk = &process->chunk;

	return is_ticks_only(process, thread) &&
	       thread->chunk.preempted_percent > LEAST_PREEMPTED_PERCENT &&
	       (!(chunk->flags & GMON_PROCESS_HAS_READY_TIME) ||
		chunk->ready_ns > chunk->cpu_ns / 4);
}

/* For the caller to free. */
static struct node_facts *describe_nodes(const struct process *process)
{
	struct node_facts *nodes = XCNEWVEC(struct node_facts, process->nodes.length + 1);

	FOR_EACH (thread, process->threads)
		FOR_EACH (node, thread->nodes)
			nodes[*node].thread = (uint32_t)(thread - process->threads.items);
	for (size_t number = process->nodes.length; number; number--) {
		const struct gmon_node *node = &process->nodes.items[number - 1];

		nodes[number].total_periods += node->periods;
		nodes[node->parent].total_periods += nodes[number].total_periods;
	}
	return nodes;
}

/* One array for each thread, all for the caller to free. */
static struct tick_samples *gather_samples(const struct process *process,
					   const struct node_facts *nodes)
{
	struct tick_samples *by_thread = XCNEWVEC(struct tick_samples, process->threads.length);

	for (uint64_t i = 0, count = process_time_count(process); i < count; i++) {
		uint64_t entry = process_time_entry(process, i);
		struct tick_sample sample = { (double)(entry >> GMON_NODE_BITS) * GMON_TIME_UNIT_NS,
					      .node = entry & GMON_MOST_NODES };
		uint32_t thread = nodes[sample.node].thread;
		struct tick_samples *samples = &by_thread[thread];
		bool is_tick = process->chunk.flags & GMON_PROCESS_MARKS_TICKS ?
				       entry >> GMON_NODE_BITS & 1 :
				       process->chunk.flags & GMON_PROCESS_TICKS_ONLY;

		if (!entry || !is_tick || !process->nodes.items[sample.node - 1].address)
			continue;
		samples->weight_ns += entry_ns(process);
		/* A sample has an entry for each of its periods. */
		if (!samples->length || ARRAY_LAST(*samples).time_ns != sample.time_ns)
			ARRAY_PUSH(*samples) = sample;
	}
	return by_thread;
}

static void add_thread(struct lockstep *lockstep, const struct process *process,
		       const struct recorded_thread *thread, struct tick_samples samples,
		       struct node_facts *nodes)
{
	uint64_t periods = nodes[*thread->nodes.items].total_periods;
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

void lockstep_add(struct lockstep *lockstep, const struct process *process)
{
	if (!process->threads.length || process->chunk.tick_ns < GMON_TIME_UNIT_NS)
		return;

	AUTO(pointer) struct node_facts *nodes = describe_nodes(process);
	AUTO(pointer) struct tick_samples *by_thread = gather_samples(process, nodes);
	/* A program may start a thread for each round, so brief threads are taken as one. */
	struct tick_samples brief = { 0 };

	FOR_EACH (thread, process->threads) {
		struct tick_samples samples = by_thread[thread - process->threads.items];
		bool is_brief = samples.length < LEAST_ROUNDS_OF_WAKING ||
				thread->chunk.thread_count > 1;

		if (is_brief) {
			FOR_EACH (sample, samples)
				ARRAY_PUSH(brief) = *sample;
			brief.weight_ns += samples.weight_ns;
		}
		if (thread->nodes.length && nodes[*thread->nodes.items].total_periods)
			add_thread(lockstep, process, thread,
				   is_brief ? (struct tick_samples){ 0 } : samples, nodes);
		free(samples.items);
	}
	if (wakes_in_any_step(process, choose_samples(process, brief)))
		lockstep->in_step_ns += brief.weight_ns;
	free(brief.items);
}
