/* SPDX-License-Identifier: MIT */
/* Taking samples, for the profile and for profil. */
#ifndef GMON_SAMPLER_H
#define GMON_SAMPLER_H

#include <stdbool.h>

/* Needs the lock.  Starts every thread's timer at this rate, or stops them when it is 0. */
void gmon_sampler_run(unsigned rate_hz);

/* Whether samples go into the record. */
void gmon_sampler_record(bool on);

#endif
