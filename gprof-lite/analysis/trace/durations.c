/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/durations.h"

#include <math.h>

#include "base/memory.h"

enum { STEPS = 1 << DURATION_STEP_BITS };

/* The first octave has a step for each nanosecond, as has the second; each later one doubles. */
void durations_add(struct durations *durations, double duration_ns, double start_ns)
{
	const double most_ns =
		(double)(UINT64_C(1) << (DURATION_OCTAVES + DURATION_STEP_BITS - 1)) - 1;
	uint64_t whole_ns = duration_ns > 0 ?
				    (uint64_t)(int64_t)(duration_ns < most_ns ? duration_ns + 0.5 :
										most_ns) :
				    0;
	int octave = 64 - __builtin_clzll(whole_ns | (STEPS - 1)) - DURATION_STEP_BITS;

	if (!durations->octaves[octave])
		durations->octaves[octave] = XCNEWVEC(uint64_t, STEPS);
	durations->octaves[octave][(whole_ns >> (octave - (octave > 0))) % STEPS]++;
	if (!durations->count || duration_ns < durations->shortest_ns)
		durations->shortest_ns = duration_ns;
	if (!durations->count++ || duration_ns > durations->longest_ns) {
		durations->longest_ns = duration_ns;
		durations->longest_start_ns = start_ns;
	}
	durations->sum_ns += duration_ns;
}

void durations_fini(struct durations *durations)
{
	for (int i = 0; i < DURATION_OCTAVES; i++)
		free(durations->octaves[i]);
}

static double middle_of(int octave, int step)
{
	double width = octave ? (double)(UINT64_C(1) << (octave - 1)) : 1;

	return (octave ? STEPS + step : step) * width + (width - 1) / 2;
}

double durations_quantile_ns(const struct durations *durations, double share)
{
	uint64_t seen = 0;

	for (int octave = 0; octave < DURATION_OCTAVES; octave++)
		for (int step = 0; durations->octaves[octave] && step < STEPS; step++) {
			seen += durations->octaves[octave][step];
			if ((double)seen >= share * (double)durations->count)
				return seen == durations->count &&
						       durations->octaves[octave][step] == 1 ?
					       durations->longest_ns :
					       fmin(fmax(middle_of(octave, step),
							 durations->shortest_ns),
						    durations->longest_ns);
		}
	return 0;
}
