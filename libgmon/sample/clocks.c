/* SPDX-License-Identifier: MIT */
#include "sample/clocks.h"

#include <stdatomic.h>

#include "host_action.h"
#include "kernel.h"
#include "totals.h"

enum {
	/* An event costs as much as a thread, so a flood of threads waits for a tick to get one. */
	THREADS_BEFORE_FLOOD = 64,
	NS_PER_THREAD_IN_FLOOD = 10 * 1000 * 1000,
	/* Rates above the usual one are for brief work, which cannot wait. */
	USUAL_PERIOD_NS = 1000 * 1000,
	TICKS_BETWEEN_TRIES = 256,
};

/* A SIGURG of the host's own would be lost if one of the event's were pending. */
static bool may_have_event(void)
{
	return gmon_timers_period_ns() && gmon_host_action_is_idle();
}

static void open_event(struct gmon_timer *timer)
{
	if (!timer->id_plus_one || timer->perf.page || timer->muted)
		return;
	if (may_have_event())
		gmon_perf_clock_open(&timer->perf, gmon_timers_period_ns());
	gmon_totals_flag(GMON_PROCESS_TICKS_ONLY,
			 gmon_perf_clocks_are_refused() || !gmon_host_action_is_idle());
}

/* Each thread that is let through uses up some time, of which only so much can be saved. */
static bool is_flood(void)
{
	static _Atomic int64_t used_up_to_ns;
	int64_t now_ns = (int64_t)gmon_clock_ns(CLOCK_MONOTONIC), used_ns = used_up_to_ns;
	int64_t oldest_ns = now_ns - (int64_t)THREADS_BEFORE_FLOOD * NS_PER_THREAD_IN_FLOOD;

	if (used_ns > now_ns)
		return true;
	used_up_to_ns = (used_ns > oldest_ns ? used_ns : oldest_ns) + NS_PER_THREAD_IN_FLOOD;
	return false;
}

void gmon_clocks_start_thread(struct gmon_timer *timer)
{
	long period_ns = gmon_timers_period_ns();

	if (!period_ns || timer->perf.page || (period_ns >= USUAL_PERIOD_NS && is_flood()))
		return;

	gmon_sigset mask = gmon_signals_block();

	open_event(timer);
	gmon_signals_restore(mask);
}

void gmon_clocks_review(struct gmon_timer *timer, bool is_tick, uint64_t ticks)
{
	if (timer->perf.page && !may_have_event()) {
		gmon_perf_clock_close(&timer->perf);
		gmon_totals_flag(GMON_PROCESS_TICKS_ONLY, !gmon_host_action_is_idle());
	}
	if (is_tick && ticks % TICKS_BETWEEN_TRIES == 1 && gmon_timers_period_ns())
		open_event(timer);
}
