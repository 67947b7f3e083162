/* SPDX-License-Identifier: MIT */
#include "os/linux/sampling/sample_clocks.h"

#include <stdatomic.h>

#include "os/clock.h"
#include "os/linux/host/host_action.h"
#include "os/sample_source.h"

enum {
	/*
	 * Opening an event costs as much as a thread, so a flood of threads waits for a tick to get
	 * one.
	 */
	THREADS_BEFORE_FLOOD = 64,
	NS_PER_THREAD_IN_FLOOD = 10 * 1000 * 1000,
	/* Rates above the usual one are for brief work, which cannot wait. */
	USUAL_PERIOD_NS = 1000 * 1000,
	TICKS_BETWEEN_TRIES = 256,
};

/* Whether the latest thread that needed an event could not have one. */
static _Atomic bool ticks_only;

void gmon_clocks_reset(void)
{
	ticks_only = gmon_perf_clocks_are_refused();
}

bool gmon_samples_are_ticks_only(void)
{
	return ticks_only;
}

/* A SIGURG of the host's own would be lost if one of the event's were pending. */
static bool may_have_event(void)
{
	return gmon_timers_period_ns() && gmon_host_action_is_idle();
}

static bool lacks_event(const struct gmon_timer *timer)
{
	return timer && timer->id_plus_one && !timer->perf.page && !timer->muted;
}

static void open_event(struct gmon_perf_clock *event, int tid)
{
	long period_ns = gmon_timers_period_ns();

	if (period_ns && may_have_event())
		gmon_perf_clock_open(event, tid, period_ns);
	ticks_only = gmon_perf_clocks_are_refused() || !gmon_host_action_is_idle();
}

static void adopt_event(struct gmon_timer *timer, struct gmon_perf_clock *event)
{
	long period_ns = gmon_timers_period_ns();

	if (event->page && period_ns && lacks_event(timer))
		gmon_perf_clock_adopt(&timer->perf, event, period_ns);
	gmon_perf_clock_close(event);
}

static void open_own_event(struct gmon_timer *timer)
{
	struct gmon_perf_clock event = { 0 };

	if (!lacks_event(timer))
		return;
	open_event(&event, timer->tid);
	adopt_event(timer, &event);
}

/*
 * A token bucket: each thread that gets an event uses up some time, of which little can be saved.
 */
static bool is_flood(void)
{
	static _Atomic int64_t used_up_to_ns;
	int64_t now_ns = (int64_t)gmon_monotonic_ns(), used_ns = used_up_to_ns;
	int64_t oldest_ns = now_ns - (int64_t)THREADS_BEFORE_FLOOD * NS_PER_THREAD_IN_FLOOD;

	if (used_ns > now_ns)
		return true;
	used_up_to_ns = (used_ns > oldest_ns ? used_ns : oldest_ns) + NS_PER_THREAD_IN_FLOOD;
	return false;
}

bool gmon_clocks_admit_thread(void)
{
	long period_ns = gmon_timers_period_ns();

	return period_ns && (period_ns < USUAL_PERIOD_NS || !is_flood());
}

void gmon_clocks_start_thread(void)
{
	struct gmon_timer *timer = gmon_own_timer;

	if (!timer || timer->perf.page || !gmon_clocks_admit_thread())
		return;

	gmon_sigset mask = gmon_signals_block();

	open_own_event(timer);
	gmon_signals_restore(mask);
}

void gmon_clocks_open_for(pthread_t thread, struct gmon_perf_clock *event)
{
	gmon_sigset mask = gmon_signals_block();
	clockid_t clock;

	if (!pthread_getcpuclockid(thread, &clock))
		open_event(event, gmon_tid_of_clock(clock));
	gmon_signals_restore(mask);
}

void gmon_clocks_start_with(struct gmon_perf_clock *event)
{
	if (!event->page)
		return;

	gmon_sigset mask = gmon_signals_block();

	adopt_event(gmon_own_timer, event);
	gmon_signals_restore(mask);
}

void gmon_clocks_review(struct gmon_timer *timer, bool is_tick, uint64_t ticks)
{
	if (timer->perf.page && !may_have_event()) {
		gmon_perf_clock_close(&timer->perf);
		ticks_only = !gmon_host_action_is_idle();
	}
	if (is_tick && ticks % TICKS_BETWEEN_TRIES == 1 && gmon_timers_period_ns())
		open_own_event(timer);
}
