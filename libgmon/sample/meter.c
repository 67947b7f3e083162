/* SPDX-License-Identifier: MIT */
#include "sample/meter.h"

#include "host_action.h"
#include "kernel.h"
#include "totals.h"

enum {
	/* The kernel's clocks of the calling thread, as its ticks have found it. */
	USER_AND_SYSTEM_CLOCK = -4,
	USER_CLOCK = -3,

	/* Opening a precise clock can block for 20 ms, which brief programs are spared. */
	TICKS_BEFORE_PRECISE = 2,
	TICKS_BETWEEN_TRIES = 256,
	USUAL_PERIOD_NS = 1000 * 1000,
	MOST_TICKS_OWED = 6,
};

static int64_t system_time_ns(void)
{
	int64_t user_ns = (int64_t)gmon_clock_ns(USER_CLOCK);

	return (int64_t)gmon_clock_ns(USER_AND_SYSTEM_CLOCK) - user_ns;
}

/* A signal of the host's would be lost if one of the precise clock's were pending. */
static void open_precise(struct gmon_meter *meter, struct gmon_timer *timer, long period_ns)
{
	if (!timer->id_plus_one || timer->precise.page || timer->muted ||
	    period_ns >= gmon_timers_tick_ns())
		return;
	if (gmon_host_action_is_idle() && gmon_precise_open(&timer->precise, period_ns)) {
		meter->system_ns = system_time_ns();
		meter->had_precise_signal = true;
	}
	gmon_totals_flag(GMON_PROCESS_TICKS_ONLY,
			 gmon_precise_is_refused() || !gmon_host_action_is_idle());
}

void gmon_meter_start(struct gmon_meter *meter, struct gmon_timer *timer)
{
	long period_ns = gmon_timers_period_ns();

	if (!period_ns || period_ns >= USUAL_PERIOD_NS || timer->precise.page)
		return;

	gmon_sigset mask = gmon_signals_block();

	open_precise(meter, timer, period_ns);
	meter->charged_ns = (int64_t)gmon_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	gmon_signals_restore(mask);
}

/*
 * What the precise clock has missed is system time, so it goes to a tick that
 * found the thread in the kernel: its signal comes as that call returns.
 */
static uint64_t periods_missed(struct gmon_meter *meter, int64_t owed_ns, long period_ns)
{
	int64_t system_ns = system_time_ns();
	bool is_due = system_ns > meter->system_ns || !meter->had_precise_signal ||
		      owed_ns > MOST_TICKS_OWED * gmon_timers_tick_ns();

	meter->system_ns = system_ns;
	meter->had_precise_signal = false;
	return is_due && owed_ns > 0 ? (uint64_t)(owed_ns / period_ns) : 0;
}

static uint64_t periods_of_lone_tick(struct gmon_meter *meter, struct gmon_timer *timer,
				     const siginfo_t *info, int64_t cpu_ns, long period_ns)
{
	if (timer->fresh) {
		meter->charged_ns = cpu_ns - (1 + (int64_t)info->si_overrun) * period_ns;
		meter->ticks = 0;
	}
	if (++meter->ticks % TICKS_BETWEEN_TRIES == TICKS_BEFORE_PRECISE)
		open_precise(meter, timer, period_ns);
	return gmon_timer_periods(timer, info);
}

uint64_t gmon_meter_periods(struct gmon_meter *meter, struct gmon_timer *timer,
			    const siginfo_t *info, int64_t cpu_ns)
{
	long period_ns = gmon_timers_period_ns();
	int64_t owed_ns = cpu_ns - meter->charged_ns;
	uint64_t periods = 0;

	if (!period_ns || !gmon_host_action_is_idle())
		gmon_precise_close(&timer->precise);
	if (!period_ns)
		return 0;
	if (!gmon_timer_sent(info)) {
		meter->had_precise_signal = true;
		periods = timer->precise.page && owed_ns > 0;
	} else if (timer->precise.page) {
		timer->fresh = false;
		periods = periods_missed(meter, owed_ns, period_ns);
	} else {
		periods = periods_of_lone_tick(meter, timer, info, cpu_ns, period_ns);
	}
	meter->charged_ns += (int64_t)periods * period_ns;
	return periods;
}
