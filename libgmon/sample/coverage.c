/* SPDX-License-Identifier: MIT */
#include "sample/coverage.h"

#include <stdatomic.h>
#include <sys/resource.h>

#include "kernel.h"
#include "latch.h"
#include "totals.h"
#include "trace/trace.h"

/* Gaps within both of these are the noise of sampling. */
enum { NOISE_SAMPLES = 3, NOISE_DIVISOR = 50 };

enum { UPDATE_NS = 10 * 1000 * 1000 };

struct moment {
	int64_t cpu_ns, wall_ns, children_ns;
};

static int64_t opened_cpu_ns;
static struct moment counted; /* up to here the record has the times */
static bool recording;
static _Atomic uint64_t opened_ns, updated_ns, seen_periods;

/* The kernel's struct rusage, which libc's is not where time_t is wider than a long. */
struct usage {
	struct usage_time {
		long seconds, microseconds;
	} user, system;
	long counts[14];
};

static int64_t nanoseconds(struct usage_time time)
{
	return (int64_t)time.seconds * GMON_NS_PER_SECOND + time.microseconds * 1000;
}

static struct moment read_clocks(void)
{
	struct usage children = { 0 };

	GMON_SYSCALL(getrusage, RUSAGE_CHILDREN, &children, 0, 0);
	return (struct moment){ (int64_t)gmon_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
				(int64_t)gmon_clock_ns(CLOCK_MONOTONIC),
				nanoseconds(children.user) + nanoseconds(children.system) };
}

static uint64_t missing_periods(const struct gmon_process_chunk *process, int64_t cpu_ns)
{
	int64_t period_ns = GMON_NS_PER_SECOND / (int64_t)(process->rate_hz ? process->rate_hz : 1);
	int64_t tick_ns = (int64_t)process->tick_ns, recorded_ns = (int64_t)process->cpu_ns;
	int64_t gap_ns = recorded_ns -
			 (int64_t)(process->periods + process->unselected_periods) * period_ns;
	int64_t whole_gap_ns = cpu_ns - opened_cpu_ns - (int64_t)seen_periods * period_ns;

	/* Between brief pauses, samples fall on either side by chance. */
	if (whole_gap_ns < gap_ns)
		gap_ns = whole_gap_ns;
	if (gap_ns < NOISE_SAMPLES * (tick_ns > period_ns ? tick_ns : period_ns) ||
	    gap_ns < recorded_ns / NOISE_DIVISOR)
		return 0;
	return (uint64_t)(gap_ns / period_ns);
}

static void update(void *unused)
{
	struct gmon_process_chunk *process = gmon_process;
	struct moment now = read_clocks();

	(void)unused;
	if (recording) {
		process->cpu_ns += (uint64_t)(now.cpu_ns - counted.cpu_ns);
		process->wall_ns += (uint64_t)(now.wall_ns - counted.wall_ns);
		process->children_cpu_ns += (uint64_t)(now.children_ns - counted.children_ns);
		process->unsampled_periods = missing_periods(process, now.cpu_ns);
	}
	counted = now;
	gmon_trace_tend(NULL);
}

void gmon_coverage_see(uint64_t periods)
{
	seen_periods += periods;
}

uint64_t gmon_coverage_tend(void)
{
	uint64_t now_ns = gmon_clock_ns(CLOCK_MONOTONIC), last_ns = updated_ns;

	if (now_ns > last_ns + UPDATE_NS &&
	    atomic_compare_exchange_strong(&updated_ns, &last_ns, now_ns))
		gmon_latch_call(update, NULL);
	return now_ns - opened_ns;
}

void gmon_coverage_reset(void)
{
	counted = read_clocks();
	opened_cpu_ns = counted.cpu_ns;
	opened_ns = (uint64_t)counted.wall_ns;
	seen_periods = 0;
	recording = false;
}

void gmon_coverage_record(bool on)
{
	update(NULL);
	recording = on;
}
