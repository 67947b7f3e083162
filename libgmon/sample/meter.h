/* SPDX-License-Identifier: MIT */
/*
 * Works out how much of a thread's CPU time each signal stands for.  The timer
 * alone does at first.  Once the thread has run for a while, a precise clock
 * takes over its user time, and the timer's ticks are left with the rest.
 */
#ifndef GMON_METER_H
#define GMON_METER_H

#include "sample/timer.h"

/* All zero is a thread that has had no signal.  Only that thread uses it. */
struct gmon_meter {
	int64_t charged_ns; /* how far the samples have come on its CPU clock */
	int64_t system_ns; /* at the last tick */
	uint32_t ticks;
	bool had_precise_signal; /* since the last tick */
};

/* In the handler; may be 0. */
uint64_t gmon_meter_periods(struct gmon_meter *meter, struct gmon_timer *timer,
			    const siginfo_t *info, int64_t cpu_ns);

/* At a thread's start: a high rate is for short runs, so its clock cannot wait. */
void gmon_meter_start(struct gmon_meter *meter, struct gmon_timer *timer);

#endif
