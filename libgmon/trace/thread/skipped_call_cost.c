/* SPDX-License-Identifier: MIT */
#include "trace/thread/skipped_call_cost.h"

enum {
	ONE = 1 << GMON_COST_BITS,
	LEAST_FACTOR = ONE / 4,
	MOST_FACTOR = 8 * ONE,
	LEAST_SHARE_DIVISOR = 8,
	LEAST_SAMPLES = 20,
};

void gmon_skipped_call_cost_calibrate(struct gmon_skipped_call_cost *cost, uint64_t filtered_ticks,
				      uint64_t too_short_ticks)
{
	if (!cost->factor)
		cost->factor = ONE;
	cost->calibrated_filtered_ticks = filtered_ticks;
	cost->calibrated_too_short_ticks = too_short_ticks;
	cost->filtered_ticks = (filtered_ticks * cost->factor + ONE / 2) / ONE;
	cost->too_short_ticks = (too_short_ticks * cost->factor + ONE / 2) / ONE;
}

/* The factor serves where events are too close together to have samples between them. */
static void learn_factor(struct gmon_skipped_call_cost *cost, int64_t charged, int64_t error,
			 int64_t sample_ticks)
{
	cost->calibrated_sum += charged * ONE / (int64_t)cost->factor;
	cost->sampled_sum += charged + error;
	if (cost->calibrated_sum < LEAST_SAMPLES * sample_ticks)
		return;

	int64_t factor = cost->sampled_sum * ONE / cost->calibrated_sum;

	/* What has been charged wrongly so far is made up for over the next samples. */
	factor += factor * cost->error_sum / (LEAST_SAMPLES * sample_ticks);
	if (factor < LEAST_FACTOR)
		factor = LEAST_FACTOR;
	cost->factor = factor > MOST_FACTOR ? MOST_FACTOR : (uint64_t)factor;
	gmon_skipped_call_cost_calibrate(cost, cost->calibrated_filtered_ticks,
					 cost->calibrated_too_short_ticks);
}

void gmon_skipped_call_cost_sample(struct gmon_skipped_call_cost *cost, struct gmon_moment *now,
				   const struct gmon_event_buffer *buffer, uint64_t whole_cost,
				   struct gmon_sampled_ticks sample)
{
	int64_t charged = (int64_t)(cost->charged_ticks - cost->at_last_sample.charged_ticks);
	uint64_t traced = (buffer->exit_count - cost->at_last_sample.exit_count) * whole_cost / ONE;
	uint64_t overhead = now->overhead_ticks - cost->at_last_sample.overhead_ticks;
	int64_t error = sample.profiler - (int64_t)(overhead + traced);

	/* Where the charges are a small share of the time, the error is not theirs. */
	if (charged > sample.all / LEAST_SHARE_DIVISOR) {
		/* With no event since the last sample, the charge can still be replaced. */
		if (buffer->written.ticks == cost->at_last_sample.written_ticks &&
		    error >= -(int64_t)(now->overhead_ticks - buffer->written.overhead_ticks))
			now->overhead_ticks += (uint64_t)error;
		else
			cost->error_sum += error;
		learn_factor(cost, charged, error, sample.all);
	}
	cost->at_last_sample.written_ticks = buffer->written.ticks;
	cost->at_last_sample.overhead_ticks = now->overhead_ticks;
	cost->at_last_sample.charged_ticks = cost->charged_ticks;
	cost->at_last_sample.exit_count = buffer->exit_count;
}
