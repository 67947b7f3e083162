/* SPDX-License-Identifier: MIT */
#include "trace/thread/skipped_call_cost.h"

#include "trace/process/process_trace.h"

enum {
	ONE = 1 << GMON_COST_BITS,
	LEAST_SHARE_DIVISOR = 8,
	LEAST_SAMPLES = 20,
	LEAST = ONE / 4,
	MOST = 8 * ONE
};

void gmon_reckoning_set_costs(struct gmon_lane *lane, uint64_t skipped_ticks,
			      uint64_t dropped_ticks)
{
	struct gmon_reckoning *reckoning = &lane->reckoning;

	if (!reckoning->factor)
		reckoning->factor = ONE;
	reckoning->skipped_ticks = skipped_ticks;
	reckoning->dropped_ticks = dropped_ticks;
	lane->skipped_ticks = (skipped_ticks * reckoning->factor + ONE / 2) / ONE;
	lane->dropped_ticks = (dropped_ticks * reckoning->factor + ONE / 2) / ONE;
}

/* For the gaps that are too short for samples of their own. */
static void learn(struct gmon_lane *lane, int64_t estimate, int64_t error, int64_t sample_ticks)
{
	struct gmon_reckoning *reckoning = &lane->reckoning;

	reckoning->calibrated_sum += estimate * ONE / (int64_t)reckoning->factor;
	reckoning->sampled_sum += estimate + error;
	if (reckoning->calibrated_sum < LEAST_SAMPLES * sample_ticks)
		return;

	/* What has been charged wrongly so far is made up for over the next samples. */
	int64_t factor = reckoning->sampled_sum * ONE / reckoning->calibrated_sum;

	factor += factor * reckoning->error_sum / (LEAST_SAMPLES * sample_ticks);
	reckoning->factor = (uint64_t)(factor < LEAST ? LEAST : factor > MOST ? MOST : factor);
	gmon_reckoning_set_costs(lane, reckoning->skipped_ticks, reckoning->dropped_ticks);
}

static void compare(struct gmon_lane *lane, int64_t all_ticks, int64_t profiler_ticks)
{
	const struct gmon_reckoning *last = &lane->reckoning;
	int64_t estimate = (int64_t)(lane->estimated_ticks - last->estimated_ticks);
	uint64_t hook_ticks = (lane->exit_count - last->exit_count) * lane->whole_cost / ONE;
	int64_t error = profiler_ticks -
			(int64_t)(lane->now.own_ticks - last->own_ticks + hook_ticks);

	if (estimate <= all_ticks / LEAST_SHARE_DIVISOR)
		return;
	/* Within one gap, the sample simply takes the estimate's place. */
	if (lane->written.ticks == last->written_ticks &&
	    error >= -(int64_t)(lane->now.own_ticks - lane->written.own_ticks))
		lane->now.own_ticks += (uint64_t)error;
	else
		lane->reckoning.error_sum += error;
	learn(lane, estimate, error, all_ticks);
}

void gmon_reckoning_sample(struct gmon_lane *lane, uint64_t periods, uint64_t profiler_periods,
			   uint64_t period_ns)
{
	const struct gmon_trace_chunk *trace = gmon_trace;
	uint64_t tick_length = trace ? trace->tick_length : 0;

	lane->periods += (uint32_t)periods;
	lane->profiler_periods += (uint32_t)profiler_periods;
	if (!tick_length || !period_ns)
		return;

	uint64_t period_ticks = (period_ns << GMON_TICK_LENGTH_BITS) / tick_length;

	compare(lane, (int64_t)(periods * period_ticks),
		(int64_t)(profiler_periods * period_ticks));
	lane->reckoning.written_ticks = lane->written.ticks;
	lane->reckoning.own_ticks = lane->now.own_ticks;
	lane->reckoning.estimated_ticks = lane->estimated_ticks;
	lane->reckoning.exit_count = lane->exit_count;
}
