/* SPDX-License-Identifier: MIT */
#include "os/linux/sampling/tick_timer.h"

#include <stdatomic.h>
#include <time.h>

#include "common/annotate.h"
#include "os/linux/kernel.h"

/* The kernel's struct sigevent; libc hides the thread id's name. */
struct timer_event {
	void *value;
	int signal, notify, tid;
	char unused[64 - sizeof(void *) - 3 * sizeof(int)];
};

/* Any interval below the tick's length fires at every tick. */
enum { INTERVAL_NS = 100 * 1000 };

enum cpu_clock { USER_AND_SYSTEM, USER };

/* Its address tells our signals from those of the host's timers. */
static char signature;

GMON_THREAD_LOCAL struct gmon_timer *gmon_own_timer;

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

/* The kernel's number for one of a thread's clocks.  Thread 0 is the caller. */
GMON_INLINE clockid_t thread_clock(int tid, enum cpu_clock kind)
{
	const unsigned of_a_thread = 4;

	return (clockid_t)(~(unsigned)tid << 3 | of_a_thread | kind);
}

int gmon_tid_of_clock(clockid_t clock)
{
	return (int)(~(unsigned)clock >> 3);
}

GMON_HOOK_PATH bool gmon_kernel_counts_ticks(void)
{
	clockid_t clock = thread_clock(0, USER_AND_SYSTEM);
	uint64_t first = gmon_clock_ns(clock), second = gmon_clock_ns(clock);

	/* A tick may come between two readings, but hardly between each two of three. */
	return first == second || second == gmon_clock_ns(clock);
}

/* Raises the value to the reading, and returns by how much. */
GMON_HOOK_PATH static int64_t advance(_Atomic int64_t *taken_ns, int64_t reading_ns)
{
	int64_t before_ns = *taken_ns;

	if (reading_ns <= before_ns)
		return 0;
	*taken_ns = reading_ns;
	return reading_ns - before_ns;
}

GMON_HOOK_PATH struct gmon_tick_times gmon_timer_take_ticks(struct gmon_timer *timer,
							    int64_t cpu_ns)
{
	/* In this order, a tick between the readings cannot pass for system time. */
	int64_t both_ns = (int64_t)gmon_clock_ns(thread_clock(timer->tid, USER_AND_SYSTEM));
	int64_t user_ns = (int64_t)gmon_clock_ns(thread_clock(timer->tid, USER));
	int64_t cpu_before_ns = atomic_exchange(&timer->taken_cpu_ns, cpu_ns);

	return (struct gmon_tick_times){ advance(&timer->taken_user_ns, user_ns),
					 advance(&timer->taken_system_ns, both_ns - user_ns),
					 cpu_before_ns ? cpu_ns - cpu_before_ns : 0 };
}

GMON_HOOK_PATH void gmon_timer_fini(struct gmon_timer *timer)
{
	int id = atomic_exchange(&timer->id_plus_one, 0) - 1;

	if (id >= 0)
		GMON_SYSCALL(timer_delete, id, 0, 0, 0);
	gmon_perf_clock_close(&timer->perf);
}

GMON_HOOK_PATH void gmon_timer_init(struct gmon_timer *timer, int tid, bool muted)
{
	struct timer_event event;
	int id = 0;

	gmon_own_timer = timer;
	timer->muted = muted;
	timer->tid = tid;
	timer->taken_user_ns = 0;
	timer->taken_system_ns = 0;
	event.value = &signature;
	event.signal = GMON_SIGNAL;
	event.notify = SIGEV_THREAD_ID;
	event.tid = tid;
	/* Without a timer, the thread's time is reported as unsampled. */
	if (GMON_SYSCALL(timer_create, thread_clock(0, USER_AND_SYSTEM), &event, &id, 0))
		return;
	timer->id_plus_one = id + 1;
	if (period_ns)
		gmon_timer_update(timer);
}

GMON_HOOK_PATH void gmon_timer_update(struct gmon_timer *timer)
{
	int id = timer->id_plus_one - 1;
	bool runs;

	gmon_perf_clock_close(&timer->perf);
	if (id < 0)
		return;
	/*
	 * The timer's thread and a control call may both be here, so each repeats until it is
	 * right.
	 */
	do {
		struct {
			gmon_timespec it_interval, it_value;
		} setting;

		runs = !timer->muted && period_ns;
		setting.it_interval = (gmon_timespec){ 0, runs ? INTERVAL_NS : 0 };
		setting.it_value = setting.it_interval;
		gmon_timer_take_ticks(timer, 0);
		GMON_SYSCALL(timer_settime, id, 0, &setting, 0);
	} while (runs != (!timer->muted && period_ns));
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
