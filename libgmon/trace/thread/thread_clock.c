/* SPDX-License-Identifier: MIT */
#include "trace/thread/thread_clock.h"

#include "os/clock.h"
#include "trace/process/process_trace.h"

enum {
	/* Asking the kernel whether a thread has waited takes about a hundredth of this. */
	LONG_GAP_NS = 20 * 1000,
	LEAST_WAIT_NS = 1000,
	NOTABLE_WAIT_NS = 4 * LONG_GAP_NS,
	LONG_GAPS_WITHOUT_WAIT = 5,
	/* A thread with brief waits has shorter gaps checked, until so many have had none. */
	SHORT_GAPS_IN_LONG = 10,
	WATCHED_GAPS = 4096,
};

/*
 * Returns how long the thread has had no CPU since the last call.  Reading the CPU clock may end
 * the time slice, so it comes first.
 */
GMON_HOOK_PATH static uint64_t take_wait_ns(struct gmon_thread_clock *clock, uint64_t most_ns)
{
	uint64_t cpu_ns = gmon_thread_cpu_ns();
	int64_t waited_ns = (int64_t)(gmon_raw_monotonic_ns() - cpu_ns - clock->off_cpu_ns);

	if (waited_ns > 0 && (uint64_t)waited_ns > most_ns)
		waited_ns = (int64_t)most_ns;
	clock->off_cpu_ns += (uint64_t)waited_ns;
	return waited_ns > LEAST_WAIT_NS ? (uint64_t)waited_ns : 0;
}

GMON_HOOK_PATH static uint64_t rough_ns(const struct gmon_thread_clock *clock, uint64_t ticks)
{
	return ticks / (clock->long_gap_ticks + 1) * LONG_GAP_NS;
}

GMON_HOOK_PATH static void watch(struct gmon_thread_clock *clock, uint32_t gaps)
{
	uint64_t ticks = clock->long_gap_ticks / (gaps ? SHORT_GAPS_IN_LONG : 1);

	clock->watched_gaps = gaps;
	clock->checked_gap_ticks = ticks;
	clock->brief_gap_ticks = ticks < GMON_BRIEF_TICKS ? ticks : GMON_BRIEF_TICKS;
}

void gmon_thread_clock_start(struct gmon_thread_clock *clock)
{
	clock->long_gap_ticks = gmon_trace_ticks_in(LONG_GAP_NS);
	take_wait_ns(clock, UINT64_MAX);
	clock->now.ticks = gmon_ticks();
	watch(clock, 0);
}

GMON_HOOK_PATH void gmon_thread_clock_check_gap(struct gmon_thread_clock *clock, uint64_t gap_ticks)
{
	uint64_t start_ticks = gmon_ticks(), waited_ns = take_wait_ns(clock, UINT64_MAX);
	uint64_t end_ticks = gmon_ticks(), taken = end_ticks - start_ticks;
	uint64_t most_ns = rough_ns(clock, gap_ticks + taken) / 8 * 9 + NOTABLE_WAIT_NS;

	clock->now.waited_ns += waited_ns;
	if (taken < clock->long_gap_ticks)
		clock->now.overhead_ticks += taken;
	if (end_ticks > clock->now.ticks)
		clock->now.ticks = end_ticks;
	/* A wait that does not fit into this gap was in earlier ones, which were not checked. */
	if (waited_ns > most_ns || (waited_ns && gap_ticks < clock->long_gap_ticks))
		watch(clock, WATCHED_GAPS);
	else if (clock->watched_gaps)
		watch(clock, clock->watched_gaps - 1);
}

GMON_HOOK_PATH void gmon_thread_clock_add_overhead(struct gmon_thread_clock *clock, uint64_t ticks)
{
	clock->now.overhead_ticks += ticks;
	/* A wait during the work is dropped, or it would count both as overhead and as waiting. */
	if (ticks > LONG_GAPS_WITHOUT_WAIT * clock->long_gap_ticks)
		take_wait_ns(clock, rough_ns(clock, ticks));
}

void gmon_thread_clock_sample(struct gmon_thread_clock *clock, uint64_t ticks)
{
	/* If the present gap is short, all waiting that is not yet known was in short gaps too. */
	if (ticks - clock->now.ticks < clock->long_gap_ticks && !clock->watched_gaps &&
	    take_wait_ns(clock, UINT64_MAX) > NOTABLE_WAIT_NS)
		watch(clock, WATCHED_GAPS);
}
