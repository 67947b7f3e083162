/* SPDX-License-Identifier: MIT */
#include "trace/events/calibration.h"

#include "base/settings.h"
#include "record/arc_table.h"
#include "trace/events/events.h"
#include "trace/hooks.h"
#include "trace/process/process_trace.h"

enum { CALLS = 32, WARMING_CALLS = 8, FIRST_ROUNDS = 9, TABLE_SLOTS = 48 };

static gmon_probe *probe;
static struct gmon_costs sums;
static uint64_t round_count;

static struct gmon_lane lane;
static struct gmon_frame frames[GMON_SENTINELS + 3];
static struct {
	struct gmon_block block;
	uint32_t words[(CALLS + WARMING_CALLS) * 2 * GMON_LARGEST_EVENT];
} buffer;
static struct {
	struct gmon_arc_table table;
	struct gmon_slot slots[TABLE_SLOTS];
} counts = { .table.slot_count = TABLE_SLOTS };

__attribute__((noinline)) static uint64_t time_calls(void (*function)(void), int count)
{
	uint64_t start = gmon_ticks();

	for (int i = 0; i < count; i++) {
		function();
	}
	return gmon_ticks() - start;
}

static uint64_t less(uint64_t number, uint64_t part)
{
	return number > part ? number - part : 0;
}

__attribute__((noinline)) static uint64_t measure(void (*function)(void), bool is_traced,
						  uint64_t least_ticks)
{
	static const uint64_t never;
	static const struct gmon_site site = { .has_caller_in_slot = GMON_CALL_PUSHES > 0 };
	const struct gmon_arc_table *table = gmon_hook_table;

	lane = (struct gmon_lane){
		.frames = frames + GMON_SENTINELS,
		.capacity = 3,
		.block = &buffer.block,
		.depth = 1,
		.fill.depth = 1,
		.long_gap_ticks = GMON_LARGEST_VALUE,
		.measured_gap_ticks = GMON_LARGEST_VALUE,
		.floor = is_traced ? UINTPTR_MAX : 0,
		.stack_count = 1,
		.is_paused = &never,
		.is_chosen = true,
		.has_left_out = true, /* so that its calls say nothing of the program's */
		.most_depth = 1 + is_traced,
		.least_ticks = least_ticks,
		.epoch = gmon_trace_epoch,
	};
	gmon_lane_set_limits(&lane);
	/* The calls need a caller. */
	lane.frames->site = &site;
	lane.frames->slot = lane.stacks->first_slot = gmon_return_slot();
	lane.frames->return_address = gmon_return_at(lane.frames->slot);
	lane.now.ticks = lane.written.ticks = gmon_ticks();
	gmon_hook_table = &counts.table;
	gmon_own_lane = &lane;
	time_calls(function, WARMING_CALLS);
	lane.fill.used = 0;

	uint64_t ticks = time_calls(function, CALLS);

	gmon_own_lane = NULL;
	gmon_hook_table = table;
	return (less(ticks, time_calls(function, 0)) << GMON_COST_BITS) / CALLS;
}

static uint64_t mean_duration(void)
{
	uint64_t ticks = 0;

	for (uint32_t i = 0; i < lane.fill.used; i++)
		if (buffer.words[i] % (1 << GMON_WORD_KIND_BITS) == GMON_WORD_EXIT)
			ticks += buffer.words[i] >> GMON_WORD_KIND_BITS;
	return (ticks << GMON_COST_BITS) / CALLS;
}

static struct gmon_costs measure_all(void)
{
	struct gmon_costs costs = { 0 };

	costs.call = measure(gmon_probe_plain, false, 0);
	costs.whole = less(measure(probe, true, 0), costs.call);
	costs.inner = mean_duration();
	costs.skipped = less(measure(probe, false, 0), costs.call);
	costs.dropped = !gmon_settings()->trace.least_ns ?
				0 :
				less(measure(probe, true, UINT64_MAX), costs.call);
	return costs;
}

static uint64_t total(struct gmon_costs costs)
{
	return costs.call + costs.whole + costs.skipped + costs.dropped;
}

static void add_round(struct gmon_costs *mean, struct gmon_costs round)
{
	round_count++;
	mean->call = (sums.call += round.call) / round_count;
	mean->whole = (sums.whole += round.whole) / round_count;
	mean->inner = (sums.inner += round.inner) / round_count;
	mean->skipped = (sums.skipped += round.skipped) / round_count;
	mean->dropped = (sums.dropped += round.dropped) / round_count;
}

void gmon_calibration_start(struct gmon_costs *costs, enum gmon_site_kind hook)
{
	probe = gmon_probe_for(hook);

	struct gmon_costs best = measure_all();

	for (int i = 1; i < FIRST_ROUNDS; i++) {
		struct gmon_costs round = measure_all();

		if (total(round) < total(best))
			best = round;
	}
	add_round(costs, best);
}

/* A measurement that is three times the usual was interrupted. */
static bool is_sound(uint64_t cost, uint64_t usual)
{
	return cost < 3 * usual;
}

void gmon_calibration_refine(struct gmon_costs *costs)
{
	struct gmon_costs round = measure_all();

	if (is_sound(total(round), total(*costs)))
		add_round(costs, round);
}

/* The probe finds every branch predicted and every line cached, which real code does not. */
static void compare_with_samples(struct gmon_costs *costs, const struct gmon_lane *busy)
{
	enum {
		MOST_TIME_PER_COST = 8,
		LEAST_PERIODS = 100,
		LEAST_WAIT_NS = 10000,
		SHARE_BITS = 12
	};
	static struct {
		uint64_t ticks, own_ticks, hook_ticks, periods, profiler_periods;
	} seen;
	uint64_t ticks = busy->now.ticks - busy->block_start.ticks;
	uint64_t hook_ticks = (busy->exit_count - busy->block_start_exits) *
				      busy->block->whole_cost >>
			      GMON_COST_BITS;

	/* Where calls are rare, the noise of sampling would drown their cost. */
	if (ticks >= MOST_TIME_PER_COST * hook_ticks ||
	    busy->now.waited_ns - busy->block_start.waited_ns >= LEAST_WAIT_NS)
		return;
	seen.ticks += ticks;
	seen.own_ticks += busy->now.own_ticks - busy->block_start.own_ticks;
	seen.hook_ticks += hook_ticks;
	seen.periods += busy->periods;
	seen.profiler_periods += busy->profiler_periods;
	if (seen.periods < LEAST_PERIODS)
		return;

	uint64_t share = (seen.profiler_periods << SHARE_BITS) / seen.periods;

	costs->factor = (less((seen.ticks >> SHARE_BITS) * share, seen.own_ticks)
			 << GMON_COST_BITS) /
			seen.hook_ticks;
}

uint64_t gmon_calibration_end_block(struct gmon_costs *costs, const struct gmon_lane *busy)
{
	uint64_t cost = less(measure(probe, true, 0), costs->call);

	if (!is_sound(cost, costs->whole))
		cost = busy->block->whole_cost;
	busy->block->whole_cost = (busy->block->whole_cost + cost) / 2;
	compare_with_samples(costs, busy);
	return cost;
}
