/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The things that samples can measure.  Samples, and everything that is worked out from them,
 * hold plain values.  Only the measure's row says what a value means and how to print it.
 */
#ifndef MODEL_MEASURE_H
#define MODEL_MEASURE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum measure_id {
	MEASURE_CPU_TIME,
	MEASURE_COUNT,
};

/* Nanoseconds in a second, for the clocks of a run, which are the same under every measure. */
#define NS_PER_SECOND 1e9

struct unit {
	char name[16]; /* as in "seconds" */
	char letter; /* as in "ms/call" */
};

struct measure {
	const char *name; /* one word, as pprof's type of sample has it */
	const char *title; /* for sentences */
	const char *quantity; /* for the heading of a column */
	struct unit unit; /* in which reports print */
	const char *value_unit; /* in which values are kept */
	const char *value_symbol; /* the same in short, for keys as in "self_ns" */
	double values_per_unit;
	double least_notable; /* a function with a smaller value gets no note of its own */
	double values_per_folded_count; /* the folded format has whole numbers only */
};

extern const struct measure measures[MEASURE_COUNT];

static inline double measure_in_units(const struct measure *measure, double value)
{
	return value / measure->values_per_unit;
}

/* A value of a measure, as the nearest whole number that fits. */
static inline uint64_t whole_value(double value)
{
	return (uint64_t)fmin(fmax(value + 0.5, 0), 1e19);
}

static inline bool unit_equals(const struct unit *a, const struct unit *b)
{
	return a->letter == b->letter && !strcmp(a->name, b->name);
}

/* False for the unit of a classic file that counts something else, such as cache misses. */
static inline bool unit_is_seconds(const struct unit *unit)
{
	return unit_equals(unit, &measures[MEASURE_CPU_TIME].unit);
}

#endif
