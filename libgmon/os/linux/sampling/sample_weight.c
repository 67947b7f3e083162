/* SPDX-License-Identifier: MIT */
#include "os/linux/sampling/sample_weight.h"

#include "os/clock.h"
#include "os/process.h"

enum {
	/* Any thread is this far from its clock at times, by where its ticks happen to fall. */
	TICKS_OF_SLACK = 2,
	TICKS_TO_SPREAD_OVER = 16,
	/* One long gap between ticks is evidence against the samples, and no sign of noise. */
	MOST_TICKS_OF_NOISE = 3,
	VARIANCES_OF_CHANCE = 12, /* 3.5 standard deviations */
	UNEVEN_DIVISOR = 16,
	LONGEST_DELIVERY_NS = 50 * 1000,
	NS_PER_US = 1000,
};

/* The variance of the errors in all threads' weights that are not made up for later. */
static _Atomic uint64_t all_variance_us2;

static int64_t within(int64_t value, int64_t limit)
{
	if (value < -limit)
		return -limit;
	return value > limit ? limit : value;
}

static void note_noise(struct gmon_weights *weights, int64_t noise_ns, bool is_made_up_for)
{
	int64_t noise_us = noise_ns / NS_PER_US;

	weights->variance_us2 += (uint64_t)(noise_us * noise_us);
	if (!is_made_up_for || weights->tick_signals <= TICKS_TO_SPREAD_OVER)
		all_variance_us2 += (uint64_t)(noise_us * noise_us);
}

/*
 * Whether the thread shares its CPU with others; called once for each tick.
 * A signal that comes late has an error that the next one takes back,
 * so the answer must stay the same for many ticks.
 */
static bool shares_cpu(struct gmon_weights *weights, struct gmon_tick_times ticks)
{
	int64_t before_ns = weights->last_tick_wall_ns;

	weights->last_tick_wall_ns = (int64_t)gmon_monotonic_ns();
	if (weights->last_tick_wall_ns - before_ns - ticks.cpu_ns >
	    gmon_timers_tick_ns() / UNEVEN_DIVISOR)
		weights->shares_cpu_until = weights->tick_signals + TICKS_TO_SPREAD_OVER;
	return weights->tick_signals < weights->shares_cpu_until;
}

static int64_t weigh_ticks(struct gmon_weights *weights, struct gmon_tick_times ticks,
			   int64_t due_ns)
{
	int64_t tick_ns = gmon_timers_tick_ns(), slack_ns = TICKS_OF_SLACK * tick_ns;
	int64_t spread_ns = TICKS_TO_SPREAD_OVER * tick_ns;
	int64_t error_ns = ticks.cpu_ns ? ticks.cpu_ns - weights->since_tick_ns - due_ns : 0;
	int64_t excess_ns = weights->owed_ns - within(weights->owed_ns, slack_ns);
	int64_t paid_ns = spread_ns ? excess_ns * within(due_ns, spread_ns) / spread_ns : 0;
	/*
	 * Only sharing is made up for.  Any other error is chance, or from signals that were held
	 * up.
	 */
	bool is_owed = shares_cpu(weights, ticks);

	weights->tick_signals++;
	weights->uneven_ticks += within(error_ns, tick_ns / UNEVEN_DIVISOR) != error_ns;
	weights->since_tick_ns = 0;
	weights->error_ns += error_ns;
	note_noise(weights, ticks.cpu_ns ? within(error_ns, MOST_TICKS_OF_NOISE * tick_ns) : due_ns,
		   is_owed);
	if (is_owed)
		weights->owed_ns += error_ns;
	/*
	 * A larger debt would reach work that has nothing to do with it, so the rest stays
	 * unsampled.
	 */
	weights->owed_ns = within(weights->owed_ns - paid_ns, slack_ns + spread_ns);
	return due_ns + paid_ns;
}

static uint64_t whole_periods(struct gmon_weights *weights, int64_t weight_ns, long period_ns)
{
	/* A random start gives a thread that is shorter than a period its fair chance. */
	if (!weights->has_remainder)
		weights->remainder_ns = (int64_t)(gmon_unique_number() % (uint64_t)period_ns);
	weights->has_remainder = true;
	weights->remainder_ns += weight_ns;

	int64_t periods = weights->remainder_ns / period_ns;

	weights->remainder_ns -= periods * period_ns;
	return (uint64_t)periods;
}

static uintptr_t sum_of_registers(const struct gmon_sample *sample)
{
	uintptr_t sum = 0;

	for (unsigned number = 0; number <= GMON_DWARF_PC; number++)
		sum = 31 * sum + sample->registers.values[number];
	return sum;
}

/* Delivering the event's signal is system time, but the event's period has that already. */
static bool fell_in_event_signal(const struct gmon_weights *weights,
				 const struct gmon_sample *sample)
{
	return sample->cpu_ns - weights->handled_ns < LONGEST_DELIVERY_NS &&
	       sum_of_registers(sample) == weights->event_registers;
}

uint64_t gmon_weigh_signal(struct gmon_weights *weights, struct gmon_timer *timer,
			   const struct gmon_sample *sample)
{
	bool perf_has_user_time = gmon_perf_clock_is_in_charge(&timer->perf, sample->cpu_ns);
	int64_t weight_ns = 0;

	if (sample->is_tick) {
		/* All the ticks in a system call have one signal, which comes as it returns. */
		struct gmon_tick_times ticks = gmon_timer_take_ticks(timer, sample->cpu_ns);
		int64_t system_ns = fell_in_event_signal(weights, sample) ? 0 : ticks.system_ns;

		weight_ns = weigh_ticks(weights, ticks,
					system_ns + (perf_has_user_time ? 0 : ticks.user_ns));
		weights->event_registers = 0;
	} else if (perf_has_user_time) {
		weight_ns = timer->perf.period_ns;
		weights->since_tick_ns += weight_ns;
		weights->event_registers = sum_of_registers(sample);
	}
	weights->handled_ns = sample->cpu_ns;
	return whole_periods(weights, weight_ns, sample->period_ns);
}

bool gmon_is_chance(int64_t difference_ns, uint64_t variance_us2)
{
	uint64_t size_us = (uint64_t)(difference_ns < 0 ? -difference_ns : difference_ns) /
			   NS_PER_US;

	return !size_us || size_us < VARIANCES_OF_CHANCE * variance_us2 / size_us;
}

bool gmon_samples_error_is_chance(int64_t error_ns)
{
	return gmon_is_chance(error_ns, all_variance_us2);
}

void gmon_weights_reset(void)
{
	all_variance_us2 = 0;
}
