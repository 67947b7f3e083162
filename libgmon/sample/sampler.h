/* SPDX-License-Identifier: MIT */
/* Taking samples, for the profile and for profil. */
#ifndef GMON_SAMPLER_H
#define GMON_SAMPLER_H

#include "os/linux/sample_weight.h"

/* Deep stacks at a high rate would starve the host, so a clock's periods can be saved up. */
struct gmon_rest {
	int64_t until_ns; /* on the thread's CPU clock */
	uint64_t periods;
};

/* What the sampler keeps for a thread. */
struct gmon_thread_samples {
	bool are_own; /* if not, the rest is an earlier thread's */
	uint64_t sample_count;
	long early_sleeps; /* before the first sample */
	struct gmon_weights weights;
	struct gmon_rest tick_rest, perf_rest;
	int64_t handler_ns; /* that no sample has gone to the profiler for yet */
};

/* Needs the lock.  Starts every thread's timer at this rate, or stops them when it is 0. */
void gmon_sampler_run(unsigned rate_hz);

/* Whether samples go into the record. */
void gmon_sampler_record(bool on);

#endif
