/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/profile.h"

enum { PROFIL_SCALE_ONE = 65536, MOST_PADDING_BYTES = 15 };

const struct unit unit_seconds = { "seconds", 's' };

void profile_fini(struct profile *profile)
{
	FOR_EACH (histogram, profile->histograms)
		free(histogram->bins.items);
	free(profile->histograms.items);
	free(profile->arcs.items);
}

/*
 * glibc pads its array of 4-byte bins and then has profil spread the range over
 * all of it, with a 16-bit scale worked out in single precision.  Returns that
 * scale, or 0 for a histogram that is not of this kind.
 */
static uint64_t padded_profil_scale(const struct histogram *histogram)
{
	uint64_t range = histogram->high - histogram->low;
	uint64_t size = (uint64_t)histogram->bin_count * GMON_BIN_SIZE;

	if (size <= range / 2 || size > range / 2 + MOST_PADDING_BYTES ||
	    size >= range)
		return 0;
	return (uint64_t)((float)size / (float)range * PROFIL_SCALE_ONE);
}

uint64_t histogram_bin_start(const struct histogram *histogram, uint64_t index)
{
	uint64_t range = histogram->high - histogram->low;
	uint64_t bins = histogram->bin_count;
	uint64_t scale = padded_profil_scale(histogram);
	uint64_t offset =
		scale ? 2 * ((index * PROFIL_SCALE_ONE + scale - 1) / scale) :
			index * (range / bins) + index * (range % bins) / bins;

	return histogram->low + (offset < range ? offset : range);
}

uint64_t histogram_bin_width(const struct histogram *histogram)
{
	uint64_t range = histogram->high - histogram->low;
	uint64_t bins = histogram->bin_count;

	return range / bins + (2 * (range % bins) >= bins);
}

bool unit_equals(const struct unit *a, const struct unit *b)
{
	return a->letter == b->letter && !strcmp(a->name, b->name);
}
