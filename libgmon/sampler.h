/* SPDX-License-Identifier: MIT */
/* Taking samples, for the profile and for profil.  All of it needs the lock. */
#ifndef GMON_SAMPLER_H
#define GMON_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

/* Starts every thread's timer at this rate, or stops them when it is 0. */
void gmon_sampler_run(unsigned rate_hz);

/* Whether samples go into the threads' tallies. */
void gmon_sampler_record(bool on);

/* The periods that all timers have reported so far, recorded or not. */
uint64_t gmon_sampler_periods_seen(void);

#endif
