/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How far a figure can stray by chance: by sampling, between runs, and by the machine's speed. */
#ifndef ANALYSIS_COMPARE_NOISE_H
#define ANALYSIS_COMPARE_NOISE_H

#include "analysis/compare/side_samples.h"

struct noise {
	double periods[SIDES];
	double sampling_deviations, spread_deviations; /* that a change must exceed */
};

/* How much slower the machine may have been on a figure's slower side. */
struct drift {
	double factor;
	double variance; /* relative, where the factor is itself from samples */
};

/* No machine is taken to change its speed by a larger factor. */
#define MOST_DRIFT 2.0

static inline struct drift drift_by(double factor)
{
	return (struct drift){ .factor = fmin(factor, MOST_DRIFT) };
}

/* The rate is the chance that any of so many figures strays beyond it. */
struct noise noise_for(const struct side_samples samples[SIDES], double rate, size_t figures);

/* What unchanged code says of that side.  The code has a cost on both. */
struct drift noise_find_drift(const struct noise *noise, const struct figure *unchanged,
			      enum side slow);

/* The largest change that sampling explains. */
double noise_of_sampling(const struct noise *noise, const struct figure *figure);

/* By how much the slower side exceeds what the drift explains. */
double figure_excess(const struct figure *figure, struct drift drift);

bool noise_is_exceeded(const struct noise *noise, const struct figure *figure, struct drift drift);

#endif
