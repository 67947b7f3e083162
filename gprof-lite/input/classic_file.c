/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/classic_file.h"

enum { PROFIL_SCALE_ONE = 65536, MOST_PADDING_BYTES = 15 };

const struct unit unit_seconds = { "seconds", 's' };

void profile_fini(struct profile *profile)
{
	profile_clear(profile);
	free(profile->arcs.items);
}

void profile_clear(struct profile *profile)
{
	FOR_EACH (histogram, profile->histograms)
		free(histogram->bins.items);
	free(profile->histograms.items);
	free(profile->blocks.items);
	*profile = (struct profile){ .arcs = profile->arcs };
	profile->arcs.length = 0;
}

void profile_move(struct profile *profile, uint64_t bias)
{
	FOR_EACH (histogram, profile->histograms) {
		histogram->low -= bias;
		histogram->high -= bias;
	}
	FOR_EACH (arc, profile->arcs) {
		if (arc->caller != NO_CALLER)
			arc->caller -= bias;
		arc->callee -= bias;
	}
	FOR_EACH (block, profile->blocks)
		block->address -= bias;
}

bool profile_has_exact_callers(const struct profile *profile)
{
	return profile->stamp.present || profile->format == PROFILE_LD ||
	       profile->format == PROFILE_MON;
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

	if (size <= range / 2 || size > range / 2 + MOST_PADDING_BYTES || size >= range)
		return 0;
	return (uint64_t)((float)size / (float)range * PROFIL_SCALE_ONE);
}

uint64_t histogram_bin_start(const struct histogram *histogram, uint64_t index)
{
	uint64_t range = histogram->high - histogram->low;
	uint64_t bins = histogram->bin_count;
	uint64_t scale = padded_profil_scale(histogram);
	uint64_t offset = scale ? 2 * ((index * PROFIL_SCALE_ONE + scale - 1) / scale) :
				  index * (range / bins) + index * (range % bins) / bins;

	return histogram->low + (offset < range ? offset : range);
}

uint64_t histogram_bin_width(const struct histogram *histogram)
{
	uint64_t range = histogram->high - histogram->low;
	uint64_t bins = histogram->bin_count;

	return range / bins + (2 * (range % bins) >= bins);
}

uint64_t histogram_record_count(const struct histogram *histogram)
{
	uint64_t greatest = 1;

	FOR_EACH (bin, histogram->bins)
		if (bin->count > greatest)
			greatest = bin->count;
	return (greatest - 1) / UINT16_MAX + 1;
}

bool unit_equals(const struct unit *a, const struct unit *b)
{
	return a->letter == b->letter && !strcmp(a->name, b->name);
}
