/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/noise.h"

/* The normal deviate that is exceeded that seldom, on either side; for small chances. */
static double normal_deviations(double chance)
{
	double square = -2 * log(chance);

	return sqrt(square - log(M_PI / 2 * square));
}

/* Student's t for the same chance, nearly: a few runs tell their spread only roughly. */
static double student_deviations(double normal, double freedom)
{
	return sqrt(freedom * expm1(normal * normal * (freedom - 1.5) / pow(freedom - 1, 2)));
}

struct noise noise_for(const struct side_samples samples[SIDES], double rate, size_t figures)
{
	/* The more figures there are, the further one strays by chance. */
	double chance = rate / (double)figures;
	struct noise noise = { { samples[OLD].period, samples[NEW].period },
			       .sampling_deviations = sqrt(-2 * log(chance)) };

	if (samples[OLD].knows_spread && samples[NEW].knows_spread)
		noise.spread_deviations = student_deviations(
			normal_deviations(chance),
			(double)(samples[OLD].run_count + samples[NEW].run_count - 2));
	return noise;
}

struct drift noise_find_drift(const struct noise *noise, const struct figure *unchanged,
			      enum side slow)
{
	struct drift drift = drift_by(unchanged->cost[slow] / unchanged->cost[other_side(slow)]);

	for (enum side side = OLD; side < SIDES; side++)
		drift.variance += noise->periods[side] / unchanged->cost[side];
	return drift;
}

/* Samples are taken as a Poisson process, which overstates their noise. */
static double sampling_variance(const struct noise *noise, const struct figure *figure,
				enum side side)
{
	return (figure->cost[side] + noise->periods[side]) * noise->periods[side];
}

double noise_of_sampling(const struct noise *noise, const struct figure *figure)
{
	return noise->sampling_deviations *
	       sqrt(sampling_variance(noise, figure, OLD) + sampling_variance(noise, figure, NEW));
}

double figure_excess(const struct figure *figure, struct drift drift)
{
	enum side slow = figure_slower_side(figure);

	return figure->cost[slow] - drift.factor * figure->cost[other_side(slow)];
}

bool noise_is_exceeded(const struct noise *noise, const struct figure *figure, struct drift drift)
{
	enum side slow = figure_slower_side(figure), fast = other_side(slow);
	/* A factor that came out too low must not make its own error look smaller. */
	double expected = (drift.factor * figure->cost[fast] + figure->cost[slow]) / 2;
	double of_drift = fmin(expected, MOST_DRIFT * figure->cost[fast]);
	double sampling = sampling_variance(noise, figure, slow) +
			  pow(drift.factor, 2) * sampling_variance(noise, figure, fast) +
			  pow(of_drift, 2) * drift.variance;
	double spread = hypot(figure->cost[OLD] * figure->spread[OLD],
			      figure->cost[NEW] * figure->spread[NEW]);

	/* The spread between runs includes their sampling. */
	return figure_excess(figure, drift) >
	       fmax(noise->sampling_deviations * sqrt(sampling), noise->spread_deviations * spread);
}
