/* SPDX-License-Identifier: MIT */
#include "trace/calibration.h"

#include "table.h"
#include "trace/events.h"
#include "trace/trace.h"

enum { CALLS = 64, WARMING_CALLS = 8, FIRST_ROUNDS = 9, TABLE_SLOTS = 48 };

/* Empty functions; see hooks.S. */
GMON_HIDDEN void gmon_probe_plain(void);
GMON_HIDDEN void gmon_probe_fentry(void);
GMON_HIDDEN void gmon_probe_paired(void);

static void (*probe)(void);
static struct gmon_costs sums;
static uint64_t round_count;

static struct gmon_lane lane;
static struct gmon_frame frames[4];
static struct {
	struct gmon_block block;
	uint32_t words[(CALLS + WARMING_CALLS) * 2 * GMON_LARGEST_EVENT];
} buffer;
static struct {
	struct gmon_table table;
	struct gmon_slot slots[TABLE_SLOTS];
} counts = { .table.slot_count = TABLE_SLOTS };

__attribute__((noinline)) static uint64_t time_calls(void (*function)(void), int count)
{
	uint64_t start = gmon_ticks();

	for (int i = 0; i < count; i++) {
		__asm__ volatile("" : "+r"(function));
		function();
	}
	return gmon_ticks() - start;
}

static uint64_t less(uint64_t number, uint64_t part)
{
	return number > part ? number - part : 0;
}

static uint64_t measure(void (*function)(void), uint32_t most_depth, uint64_t least_ticks)
{
	static const uint64_t never;

	lane = (struct gmon_lane){
		.frames = frames + 2,
		.capacity = 2,
		.block = &buffer.block,
		.quick_limit = gmon_trace_is_plain ? GMON_BLOCK_WORDS : 0,
		.long_gap_ticks = UINT64_MAX,
		.is_paused = &never,
		.is_chosen = true,
		.most_depth = most_depth,
		.least_ticks = least_ticks,
		.epoch = gmon_trace_epoch,
	};
	time_calls(function, WARMING_CALLS);
	lane.fill.used = 0;

	uint64_t ticks = time_calls(function, CALLS);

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
	const struct gmon_table *table = gmon_hook_table;
	struct gmon_costs costs;

	gmon_hook_table = &counts.table;
	gmon_own_lane = &lane;
	costs.call = measure(gmon_probe_plain, 0, 0);
	costs.whole = less(measure(probe, 1, 0), costs.call);
	costs.inner = mean_duration();
	costs.skipped = less(measure(probe, 0, 0), costs.call);
	costs.dropped = gmon_trace_is_plain ? 0 : less(measure(probe, 1, UINT64_MAX), costs.call);
	gmon_own_lane = NULL;
	gmon_hook_table = table;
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
	probe = hook == GMON_SITE_FENTRY ? gmon_probe_fentry : gmon_probe_paired;

	struct gmon_costs best = measure_all();

	for (int i = 1; i < FIRST_ROUNDS; i++) {
		struct gmon_costs round = measure_all();

		if (total(round) < total(best))
			best = round;
	}
	add_round(costs, best);
}

/* A round that took twice the usual time was interrupted. */
void gmon_calibration_refine(struct gmon_costs *costs)
{
	struct gmon_costs round = measure_all();

	if (total(round) < 2 * total(*costs))
		add_round(costs, round);
}
