/* SPDX-License-Identifier: MIT */
#include "trace/process/ticks.h"

enum gmon_trace_clock gmon_ticks_clock;

/* The length of a tick is measured from this instant on. */
static struct instant {
	uint64_t ticks, ns;
} start;

/* Reads both clocks at once.  It keeps the best of a few tries, since any may be preempted. */
static struct instant read_both_clocks(void)
{
	struct instant best = { 0, 0 };
	uint64_t least_ticks = UINT64_MAX;

	for (int tries = 0; tries < 3; tries++) {
		uint64_t before = gmon_ticks(), ns = gmon_raw_monotonic_ns();
		uint64_t taken = gmon_ticks() - before;

		if (taken < least_ticks) {
			least_ticks = taken;
			best.ticks = before + taken / 2;
			best.ns = ns;
		}
	}
	return best;
}

void gmon_ticks_choose(enum gmon_trace_clock wanted)
{
	if (wanted == GMON_TICKS_CYCLES && !gmon_cycles_are_sound())
		wanted = GMON_TICKS_MONOTONIC;
	if (wanted == GMON_TICKS_MONOTONIC)
		gmon_fast_clock_start();
	gmon_ticks_clock = wanted;
	start = read_both_clocks();
}

uint64_t gmon_ticks_length(void)
{
	if (gmon_ticks_clock != GMON_TICKS_CYCLES)
		return UINT64_C(1) << GMON_TICK_LENGTH_BITS;

	struct instant now = read_both_clocks();
	uint64_t ns = now.ns - start.ns, ticks = now.ticks - start.ticks;

	for (; ns >> (64 - GMON_TICK_LENGTH_BITS); ns /= 2)
		ticks /= 2;
	return (ns << GMON_TICK_LENGTH_BITS) / (ticks ? ticks : 1);
}
