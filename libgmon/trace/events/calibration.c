/* SPDX-License-Identifier: MIT */
#include "trace/events/calibration.h"

#include "base/settings.h"
#include "record/arc_table.h"
#include "trace/stacks/entry_sp.h"
#include "trace/thread/current_trace.h"

enum { CALLS = 32, WARMING_CALLS = 8, FIRST_ROUNDS = 9, BLOCKS_BETWEEN_ROUNDS = 16 };
enum { TABLE_SLOTS = 48, CAPACITY = 3 };

/* Each is for one call, in ticks shifted left by GMON_COST_BITS. */
struct costs {
	uint64_t call; /* an empty function without hooks, which the others do not include */
	uint64_t whole, inner; /* a traced call, and the part of it between its time stamps */
	uint64_t filtered, too_short; /* the two kinds of skipped call */
};

static gmon_probe *probe;
static struct costs mean, sums;
static uint64_t round_count;
static uint64_t cost_factor; /* as in struct gmon_trace_chunk */

/* The probe's events and counts go here, and not into the record. */
static struct gmon_thread_trace scratch;
static struct gmon_open_call scratch_calls[GMON_SENTINELS + CAPACITY];
static struct {
	struct gmon_block block;
	uint32_t words[(CALLS + WARMING_CALLS) * 2 * GMON_LARGEST_EVENT];
} scratch_buffer;
static struct {
	struct gmon_arc_table table;
	struct gmon_slot slots[TABLE_SLOTS];
} scratch_counts = { .table.slot_count = TABLE_SLOTS };

__attribute__((noinline)) static uint64_t time_calls(gmon_probe *function, int count)
{
	uint64_t start = gmon_ticks();

	for (int i = 0; i < count; i++)
		function();
	return gmon_ticks() - start;
}

static uint64_t less(uint64_t number, uint64_t part)
{
	return number > part ? number - part : 0;
}

__attribute__((noinline)) static uint64_t measure(gmon_probe *function, bool is_traced,
						  uint64_t least_ticks)
{
	static const uint64_t no_pauses;
	static const struct gmon_site site = { .has_return_at_entry_sp = GMON_CALL_PUSHES > 0 };
	const struct gmon_arc_table *table = gmon_hook_table;
	struct gmon_open_call *caller = scratch_calls + GMON_SENTINELS;

	/* This function stands in as the one open call, inside which the probe is called. */
	caller->site = &site;
	caller->entry_sp = gmon_entry_sp();
	caller->return_address = gmon_return_address_at(caller->entry_sp);
	scratch = (struct gmon_thread_trace){
		.calls = { .items = caller, .depth = 1, .capacity = CAPACITY },
		.buffer = { .block = &scratch_buffer.block,
			    .fill.depth = 1,
			    .epoch = gmon_trace_epoch },
		.clock = { .checked_gap_ticks = GMON_LARGEST_VALUE,
			   .brief_gap_ticks = GMON_BRIEF_TICKS,
			   .long_gap_ticks = GMON_LARGEST_VALUE },
		.stacks = { .lowest_known_sp = is_traced ? UINTPTR_MAX : 0,
			    .count = 1,
			    .items[0].first_entry_sp = caller->entry_sp },
		.filter = { .pauses = &no_pauses,
			    .most_depth = 1 + is_traced,
			    .has_left_out = true, /* or it would set gmon_trace_has_left_out */
			    .is_chosen = true,
			    .least_ticks = least_ticks },
	};
	gmon_thread_trace_set_limits(&scratch);
	scratch.clock.now.ticks = scratch.buffer.written.ticks = gmon_ticks();
	gmon_hook_table = &scratch_counts.table;
	gmon_current_trace = &scratch;
	time_calls(function, WARMING_CALLS);
	scratch.buffer.fill.used = 0;

	uint64_t ticks = time_calls(function, CALLS);

	gmon_current_trace = NULL;
	gmon_hook_table = table;
	return (less(ticks, time_calls(function, 0)) << GMON_COST_BITS) / CALLS;
}

/* Returns the mean time from entry to exit of the calls that were measured last. */
static uint64_t mean_duration(void)
{
	uint64_t ticks = 0;

	for (uint32_t i = 0; i < scratch.buffer.fill.used; i++)
		if (scratch_buffer.words[i] % (1 << GMON_WORD_KIND_BITS) == GMON_WORD_EXIT)
			ticks += scratch_buffer.words[i] >> GMON_WORD_KIND_BITS;
	return (ticks << GMON_COST_BITS) / CALLS;
}

static struct costs measure_round(void)
{
	struct costs round = { .call = measure(gmon_probe_plain, false, 0) };

	round.whole = less(measure(probe, true, 0), round.call);
	round.inner = mean_duration();
	round.filtered = less(measure(probe, false, 0), round.call);
	if (gmon_settings()->trace.least_ns)
		round.too_short = less(measure(probe, true, UINT64_MAX), round.call);
	return round;
}

static uint64_t total(struct costs costs)
{
	return costs.call + costs.whole + costs.filtered + costs.too_short;
}

static void add_round(struct costs round)
{
	round_count++;
	mean.call = (sums.call += round.call) / round_count;
	mean.whole = (sums.whole += round.whole) / round_count;
	mean.inner = (sums.inner += round.inner) / round_count;
	mean.filtered = (sums.filtered += round.filtered) / round_count;
	mean.too_short = (sums.too_short += round.too_short) / round_count;
}

void gmon_calibration_start(enum gmon_site_kind hook)
{
	if (!gmon_ticks_clock)
		return;
	probe = gmon_probe_for(hook);

	struct costs best = measure_round();

	for (int i = 1; i < FIRST_ROUNDS; i++) {
		struct costs round = measure_round();

		if (total(round) < total(best))
			best = round;
	}
	add_round(best);
}

static void publish(struct gmon_thread_trace *thread)
{
	enum { HALF = 1 << (GMON_COST_BITS - 1) };
	struct gmon_trace_chunk *trace = gmon_trace;

	gmon_skipped_call_cost_calibrate(&thread->skipped, (mean.filtered + HALF) >> GMON_COST_BITS,
					 (mean.too_short + HALF) >> GMON_COST_BITS);
	trace->inner_cost = mean.inner;
	trace->whole_cost = mean.whole;
	trace->call_cost = mean.call;
	trace->cost_factor = cost_factor;
}

void gmon_calibration_start_thread(struct gmon_thread_trace *thread)
{
	thread->block_cost.whole_cost = mean.whole;
	publish(thread);
}

void gmon_calibration_start_block(struct gmon_thread_trace *thread)
{
	struct gmon_block_cost *cost = &thread->block_cost;

	thread->buffer.block->whole_cost = cost->whole_cost;
	cost->start = thread->clock.now;
	cost->start_exit_count = thread->buffer.exit_count;
	cost->periods = cost->profiler_periods = 0;
}

/*
 * The probe finds every branch predicted and every line cached, which real code does not.  So the
 * factor scales its cost, until that agrees with the samples that have fallen in the hooks.
 */
static void learn_cost_factor(const struct gmon_thread_trace *thread)
{
	enum { MOST_TIME_PER_COST = 8, LEAST_PERIODS = 100, LEAST_WAIT_NS = 10000 };
	enum { SHARE_BITS = 12 };
	static struct {
		uint64_t ticks, overhead_ticks, hook_ticks, periods, profiler_periods;
	} seen;
	const struct gmon_block_cost *cost = &thread->block_cost;
	const struct gmon_moment *now = &thread->clock.now;
	uint64_t ticks = now->ticks - cost->start.ticks;
	uint64_t calls = thread->buffer.exit_count - cost->start_exit_count;
	uint64_t hook_ticks = calls * thread->buffer.block->whole_cost >> GMON_COST_BITS;

	/* Where calls are rare, the noise of sampling would drown their cost. */
	if (ticks >= MOST_TIME_PER_COST * hook_ticks ||
	    now->waited_ns - cost->start.waited_ns >= LEAST_WAIT_NS)
		return;
	seen.ticks += ticks;
	seen.overhead_ticks += now->overhead_ticks - cost->start.overhead_ticks;
	seen.hook_ticks += hook_ticks;
	seen.periods += cost->periods;
	seen.profiler_periods += cost->profiler_periods;
	if (seen.periods < LEAST_PERIODS)
		return;

	uint64_t share = (seen.profiler_periods << SHARE_BITS) / seen.periods;
	uint64_t sampled_ticks = less((seen.ticks >> SHARE_BITS) * share, seen.overhead_ticks);

	cost_factor = (sampled_ticks << GMON_COST_BITS) / seen.hook_ticks;
}

/* A measurement that is three times the usual was interrupted. */
static bool is_sound(uint64_t cost, uint64_t usual)
{
	return cost < 3 * usual;
}

void gmon_calibration_end_block(struct gmon_thread_trace *thread)
{
	if (!gmon_ticks_clock)
		return;

	struct gmon_block *block = thread->buffer.block;
	uint64_t cost = less(measure(probe, true, 0), mean.call);

	if (!is_sound(cost, mean.whole))
		cost = block->whole_cost;
	block->whole_cost = (block->whole_cost + cost) / 2;
	thread->block_cost.whole_cost = cost;
	learn_cost_factor(thread);
	if (thread->buffer.block_count % BLOCKS_BETWEEN_ROUNDS == 0) {
		struct costs round = measure_round();

		if (is_sound(total(round), total(mean)))
			add_round(round);
	}
	publish(thread);
}

void gmon_calibration_sample(struct gmon_thread_trace *thread, uint64_t periods,
			     uint64_t profiler_periods, uint64_t period_ns)
{
	const struct gmon_trace_chunk *trace = gmon_trace;
	uint64_t tick_length = trace ? trace->tick_length : 0;

	thread->block_cost.periods += (uint32_t)periods;
	thread->block_cost.profiler_periods += (uint32_t)profiler_periods;
	if (!tick_length || !period_ns)
		return;

	uint64_t period_ticks = (period_ns << GMON_TICK_LENGTH_BITS) / tick_length;
	struct gmon_sampled_ticks sample = { (int64_t)(periods * period_ticks),
					     (int64_t)(profiler_periods * period_ticks) };

	gmon_skipped_call_cost_sample(&thread->skipped, &thread->clock.now, &thread->buffer,
				      thread->block_cost.whole_cost, sample);
}
