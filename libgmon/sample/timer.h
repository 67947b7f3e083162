/* SPDX-License-Identifier: MIT */
/*
 * A POSIX timer on one thread's CPU clock.  It signals only that thread, only
 * while it computes, and does not survive fork or exec.  All hook path.
 */
#ifndef GMON_TIMER_H
#define GMON_TIMER_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "sample/precise.h"

/* All zero is no timer.  Not every CPU can exchange less than an int. */
struct gmon_timer {
	_Atomic int id_plus_one;
	_Atomic int muted; /* the thread really blocks the signal */
	_Atomic int fresh; /* no sample since it was set */
	struct gmon_precise precise; /* which ends whenever the timer is set */
};

/* The period of all timers from their next update on; 0 stops them. */
void gmon_timers_configure(long period_ns);
long gmon_timers_period_ns(void);

/* CPU timers fire only on the kernel's tick, whatever their period. */
long gmon_timers_tick_ns(void);

/* Makes a timer for the calling thread, where there is none. */
void gmon_timer_init(struct gmon_timer *timer, int tid, bool muted);
void gmon_timer_fini(struct gmon_timer *timer);
void gmon_timer_update(struct gmon_timer *timer);
void gmon_timer_mute(struct gmon_timer *timer, bool muted);

bool gmon_timer_sent(const siginfo_t *info);

/* The number of periods that a signal from this timer stands for. */
uint64_t gmon_timer_periods(struct gmon_timer *timer, const siginfo_t *info);

#endif
