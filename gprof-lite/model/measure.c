/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/measure.h"

const struct measure measures[MEASURE_COUNT] = {
	[MEASURE_CPU_TIME] = {
		.name = "cpu",
		.title = "CPU time",
		.quantity = "time",
		.unit = { "seconds", 's' },
		.value_unit = "nanoseconds",
		.value_symbol = "ns",
		.values_per_unit = NS_PER_SECOND,
		.least_notable = 0.01 * NS_PER_SECOND,
		.values_per_folded_count = 1000,
	},
};
