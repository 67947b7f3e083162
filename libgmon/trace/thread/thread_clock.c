/* SPDX-License-Identifier: MIT */
#include "trace/thread/thread_clock.h"

#include "os/clock.h"
#include "trace/stacks/thread_stacks.h"

enum {
	LEAST_WAIT_NS = 1000,
	NOTABLE_WAIT_NS = 4 * GMON_LONG_GAP_NS,
	LONG_GAPS_WITHOUT_WAIT = 5,
	/* A thread with brief waits has shorter gaps measured, until so many have had none. */
	BRIEF_GAPS_IN_LONG = 10,
	WATCHED_GAPS = 4096,
};

/* Since the last call.  Reading the CPU clock may end the time slice, so it comes first. */
GMON_HOOK_PATH static uint64_t take_wait_ns(struct gmon_lane *lane, uint64_t most_ns)
{
	uint64_t cpu_ns = gmon_thread_cpu_ns();
	int64_t waited_ns = (int64_t)(gmon_raw_monotonic_ns() - cpu_ns - lane->off_cpu_ns);

	if (waited_ns > 0 && (uint64_t)waited_ns > most_ns)
		waited_ns = (int64_t)most_ns;
	lane->off_cpu_ns += (uint64_t)waited_ns;
	return waited_ns > LEAST_WAIT_NS ? (uint64_t)waited_ns : 0;
}

GMON_HOOK_PATH static uint64_t rough_ns(const struct gmon_lane *lane, uint64_t ticks)
{
	return ticks / (lane->long_gap_ticks + 1) * GMON_LONG_GAP_NS;
}

GMON_HOOK_PATH static void watch(struct gmon_lane *lane, uint32_t gaps)
{
	lane->watched_gaps = gaps;
	lane->measured_gap_ticks = lane->long_gap_ticks / (gaps ? BRIEF_GAPS_IN_LONG : 1);
	gmon_lane_set_limits(lane);
}

void gmon_gap_start(struct gmon_lane *lane)
{
	take_wait_ns(lane, UINT64_MAX);
	lane->now.ticks = gmon_ticks();
	watch(lane, 0);
}

GMON_HOOK_PATH void gmon_gap_measure_wait(struct gmon_lane *lane, uint64_t gap_ticks)
{
	uint64_t start_ticks = gmon_ticks(), waited_ns = take_wait_ns(lane, UINT64_MAX);
	uint64_t end_ticks = gmon_ticks(), taken = end_ticks - start_ticks;
	uint64_t most_ns = rough_ns(lane, gap_ticks + taken) / 8 * 9 + NOTABLE_WAIT_NS;

	lane->now.waited_ns += waited_ns;
	if (taken < lane->long_gap_ticks)
		lane->now.own_ticks += taken;
	if (end_ticks > lane->now.ticks)
		lane->now.ticks = end_ticks;
	/* What does not fit this gap was in earlier, brief ones. */
	if (waited_ns > most_ns || (waited_ns && gap_ticks < lane->long_gap_ticks))
		watch(lane, WATCHED_GAPS);
	else if (lane->watched_gaps)
		watch(lane, lane->watched_gaps - 1);
}

/* Time without a CPU must not be taken off twice: as the profiler's, and as waiting. */
GMON_HOOK_PATH void gmon_gap_add_own(struct gmon_lane *lane, uint64_t ticks)
{
	lane->now.own_ticks += ticks;
	if (ticks > LONG_GAPS_WITHOUT_WAIT * lane->long_gap_ticks)
		take_wait_ns(lane, rough_ns(lane, ticks));
}

static bool is_open(const struct gmon_frame *frame, uintptr_t sp)
{
	return sp <= frame->slot && gmon_frame_has_lasted(frame);
}

void gmon_gap_sample(struct gmon_lane *lane, uintptr_t sp, uint64_t cpu_ns)
{
	struct gmon_block *block = lane->block;
	uint64_t ticks = gmon_ticks();

	if (block->quiet_ticks != lane->now.ticks)
		block->quiet_cpu_ns = 0;
	block->quiet_ticks = lane->now.ticks;
	block->quiet_cpu_ns += cpu_ns;
	if (lane->busy || !ticks)
		return;
	/* In a brief gap, all waiting that is not yet known was in brief ones too. */
	if (ticks - lane->now.ticks < lane->long_gap_ticks && !lane->watched_gaps &&
	    take_wait_ns(lane, UINT64_MAX) > NOTABLE_WAIT_NS)
		watch(lane, WATCHED_GAPS);
	if (!lane->depth)
		return;
	if (is_open(&lane->frames[lane->depth - 1], sp))
		lane->seen_open_ticks = ticks;
	else
		lane->seen_over_ticks = ticks;
}
