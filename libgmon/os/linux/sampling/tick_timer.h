/* SPDX-License-Identifier: MIT */
/*
 * A POSIX timer that fires at each of the kernel's ticks that finds one thread running.  Its
 * signal waits for the return to user code, and it does not survive fork or exec.  All hook path.
 */
#ifndef GMON_OS_LINUX_SAMPLING_TICK_TIMER_H
#define GMON_OS_LINUX_SAMPLING_TICK_TIMER_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "common/annotate.h"
#include "os/linux/sampling/perf_clock.h"

/* CPU time as the ticks count it: each adds its whole length to the mode that it found. */
struct gmon_tick_times {
	int64_t user_ns, system_ns;
	int64_t cpu_ns; /* the exact time that they are for, or 0 if the timer was set meanwhile */
};

/* All zero is no timer.  Its flag is an int, because not every CPU can exchange less than that. */
struct gmon_timer {
	_Atomic int id_plus_one;
	_Atomic int muted; /* the thread really blocks the signal */
	int tid;
	_Atomic int64_t taken_user_ns, taken_system_ns, taken_cpu_ns;
	struct gmon_perf_clock perf; /* which ends whenever the timer is set */
};

/* The calling thread's timer, or NULL. */
extern GMON_THREAD_LOCAL struct gmon_timer *gmon_own_timer;

/* The period of samples from each timer's next update on; 0 stops the timers. */
void gmon_timers_configure(long period_ns);
long gmon_timers_period_ns(void);

long gmon_timers_tick_ns(void);

/*
 * Whether the kernel splits CPU time by ticks.  With nohz_full it times each system call instead.
 */
bool gmon_kernel_counts_ticks(void);

/* Makes a timer for the calling thread, where there is none. */
void gmon_timer_init(struct gmon_timer *timer, int tid, bool muted);
void gmon_timer_fini(struct gmon_timer *timer);

/* Starts or stops the timer, as the period and its muting ask. */
void gmon_timer_update(struct gmon_timer *timer);
void gmon_timer_mute(struct gmon_timer *timer, bool muted);

bool gmon_timer_sent(const siginfo_t *info);

/*
 * Returns the ticks since the last call, or since the timer was set.  cpu_ns is the thread's clock.
 */
struct gmon_tick_times gmon_timer_take_ticks(struct gmon_timer *timer, int64_t cpu_ns);

/* The id of the thread that a CPU clock belongs to. */
int gmon_tid_of_clock(clockid_t clock);

#endif
