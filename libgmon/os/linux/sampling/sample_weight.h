/* SPDX-License-Identifier: MIT */
/*
 * How much of a thread's CPU time each signal stands for.
 *
 * Every moment belongs to exactly one clock, and a clock's signal weighs that clock's period.
 * The perf event has user time, and the kernel's tick has the rest: system time, and user time
 * while there is no event.  So each moment counts the same on average.
 * The time since the last signal would be an unfair weight, as it was spent somewhere else.
 *
 * A thread that shares its CPU meets more or fewer ticks than its time is worth.  What the
 * weights then owe to its CPU clock is spread thinly over the ticks that follow.
 */
#ifndef GMON_OS_LINUX_SAMPLING_SAMPLE_WEIGHT_H
#define GMON_OS_LINUX_SAMPLING_SAMPLE_WEIGHT_H

#include "os/linux/sampling/tick_timer.h"
#include "os/sample_source.h"

/* All zero is a thread that has had no signal. */
struct gmon_weights {
	uint64_t tick_signals;
	uint64_t uneven_ticks; /* ticks whose weight was not the CPU time since the one before */
	int64_t since_tick_ns; /* the sum of the perf event's weights since the last tick */
	int64_t last_tick_wall_ns, owed_ns;
	uint64_t shares_cpu_until; /* the thread counts as sharing up to this tick signal */
	/* The CPU time less the weights that were due, and the variance that chance gives that. */
	int64_t error_ns;
	uint64_t variance_us2;
	int64_t handled_ns; /* the CPU time up to which the last signal is known to have lasted */
	uintptr_t event_registers; /* their hash at the last signal, if that was the event's */
	bool has_remainder;
	int64_t remainder_ns; /* what is left of the weights beyond whole periods */
};

/* In the handler.  Returns the whole periods that the signal stands for, which is often 0. */
uint64_t gmon_weigh_signal(struct gmon_weights *weights, struct gmon_timer *timer,
			   const struct gmon_sample *sample);

/* Whether chance can explain a difference of times that has this variance. */
bool gmon_is_chance(int64_t difference_ns, uint64_t variance_us2);

/* Forgets the errors of all threads, by which gmon_samples_error_is_chance judges. */
void gmon_weights_reset(void);

#endif
