/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How long the calls of one function took, in little memory: a quantile is within 2%. */
#ifndef ANALYSIS_TRACE_DURATIONS_H
#define ANALYSIS_TRACE_DURATIONS_H

#include <stdint.h>

enum { DURATION_OCTAVES = 48, DURATION_STEP_BITS = 5 };

/* All zero is empty. */
struct durations {
	uint64_t count;
	double sum_ns, shortest_ns, longest_ns;
	double longest_start_ns;
	uint64_t *octaves[DURATION_OCTAVES]; /* each of 32 steps, or NULL */
};

void durations_add(struct durations *durations, double duration_ns, double start_ns);
void durations_fini(struct durations *durations);

/* The least that such a share of the calls does not exceed. */
double durations_quantile_ns(const struct durations *durations, double share);

#endif
