/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/histogram.h"

#include <inttypes.h>

static struct error *check_fields(const struct cursor *cursor,
				  const struct histogram *histogram)
{
	const char *path = cursor->path;
	uint64_t offset = histogram->file_offset;
	uint64_t size = (uint64_t)histogram->bin_count * GMON_BIN_SIZE;

	if (!histogram->rate)
		return error_at(
			path, offset,
			"the sampling rate is zero, so samples cannot be turned into times");
	if (histogram->low >= histogram->high)
		return error_at(
			path, offset,
			"the histogram's address range, 0x%" PRIx64
			" to 0x%" PRIx64 ", is %s; did the program give "
			"monitor() or monstartup() the wrong bounds?",
			histogram->low, histogram->high,
			histogram->low == histogram->high ? "empty" :
							    "backwards");
	if (!histogram->bin_count)
		return error_at(path, offset, "the histogram has no bins");
	if (!cursor_may_hold(cursor, size))
		return error_at(path, offset,
				"the histogram claims %" PRIu32
				" bins, but the file ends after %" PRIu64
				"; it is truncated or damaged",
				histogram->bin_count,
				(cursor->size - cursor->offset) /
					GMON_BIN_SIZE);
	if (histogram->bin_count > histogram->high - histogram->low)
		return error_at(path, offset,
				"the histogram has more bins (%" PRIu32
				") than its range has bytes; it is damaged",
				histogram->bin_count);
	return NULL;
}

static void keep_bins(const struct cursor *cursor, struct histogram *histogram,
		      const uint8_t *bytes, uint32_t first, uint32_t count)
{
	enum { BINS_PER_WORD = sizeof(uint64_t) / GMON_BIN_SIZE };

	for (uint32_t i = 0; i < count; i++) {
		const uint8_t *field = bytes + (size_t)i * GMON_BIN_SIZE;
		uint64_t word = 1;

		/* Nearly all bins are empty, so look at several at once. */
		if (count - i >= BINS_PER_WORD)
			memcpy(&word, field, sizeof(word));
		if (!word)
			i += BINS_PER_WORD - 1;
		else if (field[0] || field[1])
			ARRAY_PUSH(histogram->bins) = (struct bin){
				first + i,
				(uint32_t)cursor_decode(cursor, &field,
							GMON_BIN_SIZE)
			};
	}
}

struct error *histogram_read(struct cursor *cursor, struct profile *profile,
			     struct histogram fields)
{
	enum { BINS_PER_BLOCK = CURSOR_WINDOW / GMON_BIN_SIZE };
	struct error *error = check_fields(cursor, &fields);

	if (error)
		return advise_fresh_profile(error);

	struct histogram *histogram = &ARRAY_PUSH(profile->histograms);

	*histogram = fields;
	for (uint32_t done = 0, count; done < fields.bin_count; done += count) {
		count = fields.bin_count - done;
		if (count > BINS_PER_BLOCK)
			count = BINS_PER_BLOCK;

		const uint8_t *bytes =
			cursor_take(cursor, (size_t)count * GMON_BIN_SIZE);

		if (!bytes)
			return cursor_cut_short(cursor, fields.file_offset,
						"a histogram");
		keep_bins(cursor, histogram, bytes, done, count);
	}
	return NULL;
}

static int compare_histograms(const void *left, const void *right)
{
	const struct histogram *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->high, b->high);
	ORDER_BY(a->file_offset, b->file_offset);
	return 0;
}

struct error *histograms_check_overlap(struct profile *profile)
{
	ARRAY_SORT(profile->histograms, compare_histograms);
	for (size_t i = 1; i < profile->histograms.length; i++) {
		const struct histogram *b = &profile->histograms.items[i];
		const struct histogram *a = b - 1;

		if (b->low >= a->high ||
		    (a->low == b->low && a->high == b->high))
			continue;
		return advise_fresh_profile(error_at(
			profile->path,
			a->file_offset > b->file_offset ? a->file_offset :
							  b->file_offset,
			"two histograms overlap (0x%" PRIx64 " to 0x%" PRIx64
			" and 0x%" PRIx64 " to 0x%" PRIx64
			"); were profiles of different builds merged?",
			a->low, a->high, b->low, b->high));
	}
	return NULL;
}
