/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The clocks and the rates of all processes of a profile together. */
#ifndef DIAGNOSTICS_RUN_TIMES_H
#define DIAGNOSTICS_RUN_TIMES_H

#include "model/profile.h"

/* All zero for a profile without records.  No selection changes it. */
struct run_times {
	size_t runs, processes;
	uint64_t threads, samples;
	double cpu_ns; /* by the clocks */
	double sampled_ns; /* by the samples */
	double children_ns; /* CPU time of child processes that is in none of the records */

	double wall_ns; /* of each run, added up */
	double ready_ns; /* in which threads could have run, but had no CPU */
	/* What is left of the wall time, so with several threads or processes a lower bound. */
	double blocked_ns;
	bool is_unfinished; /* so the wall time and the time blocked are lower bounds */
	bool lacks_ready_time; /* then that is 0, and counts as blocked */

	uint32_t lowest_rate, highest_rate;
	bool has_ticks_only; /* a process was sampled only on the kernel's tick */
	uint32_t wanted_rate; /* 0 unless a process could not be sampled as often as it asked */
};

struct run_times run_times_of(const struct profile *profile);

#endif
