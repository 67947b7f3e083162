/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/classic_file.h"

#include "common/format/gmon_out.h"

enum { PROFIL_SCALE_ONE = 65536, MOST_PADDING_BYTES = 15 };

void classic_file_fini(struct classic_file *file)
{
	classic_file_clear(file);
	free(file->arcs.items);
}

void classic_file_clear(struct classic_file *file)
{
	FOR_EACH (histogram, file->histograms)
		free(histogram->bins.items);
	free(file->histograms.items);
	free(file->blocks.items);
	*file = (struct classic_file){ .arcs = file->arcs };
	file->arcs.length = 0;
}

void classic_file_move(struct classic_file *file, uint64_t bias)
{
	FOR_EACH (histogram, file->histograms) {
		histogram->low -= bias;
		histogram->high -= bias;
	}
	FOR_EACH (arc, file->arcs) {
		if (arc->caller != NO_CALLER)
			arc->caller -= bias;
		arc->callee -= bias;
	}
	FOR_EACH (block, file->blocks)
		block->address -= bias;
}

bool classic_file_has_exact_callers(const struct classic_file *file)
{
	return file->stamp.present || file->format == CLASSIC_LD || file->format == CLASSIC_MON;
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

uint64_t stamp_profile_id(uint64_t random)
{
	return gmon_profile_id(random);
}

uint16_t stamp_build_tag(const struct object *object)
{
	return object->build_id_size ? gmon_build_tag(object->build_id, object->build_id_size) : 0;
}
