/* SPDX-License-Identifier: MIT */
#include "coverage.h"

#include <time.h>

#include "sampler.h"
#include "timer.h"

/* Gaps within both of these are the noise of sampling. */
enum { NOISE_SAMPLES = 3, NOISE_DIVISOR = 50 };

static int64_t opened_ns, resumed_ns, recorded_ns;
static uint64_t periods_before;

static int64_t process_cpu_ns(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (int64_t)now.tv_sec * GMON_NS_PER_SECOND + now.tv_nsec;
}

void gmon_coverage_reset(void)
{
	opened_ns = resumed_ns = process_cpu_ns();
	recorded_ns = 0;
	periods_before = gmon_sampler_periods_seen();
}

void gmon_coverage_record(bool on)
{
	if (on)
		resumed_ns = process_cpu_ns();
	else
		recorded_ns += process_cpu_ns() - resumed_ns;
}

uint64_t gmon_coverage_missing(uint64_t recorded_periods, unsigned rate_hz)
{
	int64_t period_ns = GMON_NS_PER_SECOND / rate_hz;
	int64_t tick_ns = gmon_timers_tick_ns();
	int64_t seen = (int64_t)(gmon_sampler_periods_seen() - periods_before);
	int64_t gap_ns = recorded_ns - (int64_t)recorded_periods * period_ns;
	int64_t whole_gap_ns = process_cpu_ns() - opened_ns - seen * period_ns;

	/* Between brief pauses, samples fall on either side by chance. */
	if (whole_gap_ns < gap_ns)
		gap_ns = whole_gap_ns;
	if (gap_ns < NOISE_SAMPLES * (tick_ns > period_ns ? tick_ns : period_ns) ||
	    gap_ns < recorded_ns / NOISE_DIVISOR)
		return 0;
	return (uint64_t)(gap_ns / period_ns);
}
