/* SPDX-License-Identifier: MIT */
#include "sample/timer.h"

#include <stdatomic.h>
#include <time.h>

#include "annotate.h"
#include "gmon_format.h"
#include "kernel.h"

/* The kernel's struct sigevent; libc hides the thread id's name. */
struct timer_event {
	void *value;
	int signal, notify, tid;
	char unused[64 - sizeof(void *) - 3 * sizeof(int)];
};

/* Its address tells our signals from those of the host's timers. */
static char signature;

static _Atomic long period_ns;
static _Atomic long tick_ns;

GMON_HOOK_PATH void gmon_timers_configure(long new_period_ns)
{
	period_ns = new_period_ns;
}

GMON_HOOK_PATH long gmon_timers_period_ns(void)
{
	return period_ns;
}

GMON_HOOK_PATH long gmon_timers_tick_ns(void)
{
	if (!tick_ns) {
		gmon_timespec resolution;

		resolution.tv_nsec = 0;
		GMON_SYSCALL(clock_getres, CLOCK_MONOTONIC_COARSE, &resolution, 0, 0);
		tick_ns = resolution.tv_nsec;
	}
	return tick_ns;
}

GMON_HOOK_PATH void gmon_timer_fini(struct gmon_timer *timer)
{
	int id = atomic_exchange(&timer->id_plus_one, 0) - 1;

	if (id >= 0)
		GMON_SYSCALL(timer_delete, id, 0, 0, 0);
	gmon_precise_close(&timer->precise);
}

GMON_HOOK_PATH void gmon_timer_init(struct gmon_timer *timer, int tid, bool muted)
{
	struct timer_event event;
	int id = 0;

	timer->muted = muted;
	event.value = &signature;
	event.signal = GMON_SIGNAL;
	event.notify = SIGEV_THREAD_ID;
	event.tid = tid;
	/* Without a timer, the thread's time is reported as unsampled. */
	if (GMON_SYSCALL(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &id, 0))
		return;
	timer->id_plus_one = id + 1;
	if (period_ns)
		gmon_timer_update(timer);
}

/*
 * A thread shorter than a period must have its fair chance of a sample: the
 * first tick if periods are shorter than ticks, and otherwise a random phase.
 */
GMON_HOOK_PATH static long first_expiry_ns(long period)
{
	if (period <= gmon_timers_tick_ns())
		return 1;
	return 1 + (long)(gmon_mix(gmon_clock_ns(CLOCK_MONOTONIC)) % (uint64_t)period);
}

GMON_INLINE gmon_timespec to_timespec(long time_ns)
{
	return (gmon_timespec){ (unsigned)(time_ns / GMON_NS_PER_SECOND),
				time_ns % GMON_NS_PER_SECOND };
}

GMON_HOOK_PATH void gmon_timer_update(struct gmon_timer *timer)
{
	int id = timer->id_plus_one - 1;
	long period;

	gmon_precise_close(&timer->precise);
	if (id < 0)
		return;
	/* Its own thread and a control call may both be here: the last wins. */
	do {
		struct {
			gmon_timespec it_interval, it_value;
		} setting;
		long first;

		period = timer->muted ? 0 : period_ns;
		first = period ? first_expiry_ns(period) : 0;
		setting.it_interval = to_timespec(period);
		setting.it_value = to_timespec(first);
		timer->fresh = true;
		GMON_SYSCALL(timer_settime, id, 0, &setting, 0);
	} while (period != (timer->muted ? 0 : period_ns));
}

GMON_HOOK_PATH void gmon_timer_mute(struct gmon_timer *timer, bool muted)
{
	if (atomic_exchange(&timer->muted, muted) != muted)
		gmon_timer_update(timer);
}

GMON_HOOK_PATH bool gmon_timer_sent(const siginfo_t *info)
{
	return info->si_code == SI_TIMER && info->si_value.sival_ptr == &signature;
}

GMON_HOOK_PATH uint64_t gmon_timer_periods(struct gmon_timer *timer, const siginfo_t *info)
{
	uint64_t periods = 1 + (uint64_t)info->si_overrun;
	long period = period_ns;

	/* The first tick also stands for the time after the thread's last. */
	if (atomic_exchange(&timer->fresh, false) && period) {
		uint64_t per_tick = (uint64_t)(gmon_timers_tick_ns() / period);

		if (periods < per_tick)
			periods = per_tick;
	}
	return periods;
}
