/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/histogram.h"

#include "common/format/gmon_out.h"

#include <inttypes.h>

const struct bin_type usual_bin_type = { GMON_BIN_SIZE, false };

static struct error *check_fields(const struct cursor *cursor, const struct histogram *histogram)
{
	const char *path = cursor->path;
	uint64_t offset = histogram->file_offset;

	if (!histogram->rate)
		return error_at(
			path, offset,
			"the sampling rate is zero, so samples cannot be turned into times");
	if (histogram->low >= histogram->high)
		return error_at(path, offset,
				"the histogram's address range, 0x%" PRIx64 " to 0x%" PRIx64
				", is %s; did the program give "
				"monitor() or monstartup() the wrong bounds?",
				histogram->low, histogram->high,
				histogram->low == histogram->high ? "empty" : "backwards");
	if (!histogram->bin_count)
		return error_at(path, offset, "the histogram has no bins");
	if (histogram->bin_count > histogram->high - histogram->low)
		return error_at(path, offset,
				"the histogram has more bins (%" PRIu32
				") than its range has bytes; it is damaged",
				histogram->bin_count);
	return NULL;
}

/* Nearly all bins are empty, so many are passed over at once. */
static size_t skip_zeros(const uint8_t *bytes, size_t start, size_t end)
{
	uint64_t words[4];

	for (; end - start >= sizeof(words); start += sizeof(words)) {
		memcpy(words, bytes + start, sizeof(words));
		if (words[0] | words[1] | words[2] | words[3])
			break;
	}
	return start;
}

/* Appends bins to those that the histogram has. */
static void keep_bins(const struct cursor *cursor, struct histogram *histogram,
		      struct bin_type type, const uint8_t *bytes, size_t size)
{
	enum { RUN_SIZE = 32 };

	for (size_t at = 0; (at = skip_zeros(bytes, at, size)) < size;)
		for (size_t end = at + RUN_SIZE; at < end && at < size; at += type.size) {
			uint64_t count = bytes_load(bytes + at, type.size,
						    cursor->target.big_endian);

			/* A kernel that subtracts its overhead can go below zero. */
			if (count && !(type.is_signed && count >> (8 * type.size - 1)))
				ARRAY_PUSH(histogram->bins) = (struct bin){
					histogram->bin_count + (uint32_t)(at / type.size), count
				};
		}
	histogram->bin_count += (uint32_t)(size / type.size);
}

/* Adds the histogram with as many bins as the file has, up to the limit. */
static struct histogram *read_bins(struct cursor *cursor, struct classic_file *file,
				   struct histogram fields, struct bin_type type, uint32_t limit)
{
	struct histogram *histogram = &ARRAY_PUSH(file->histograms);

	*histogram = fields;
	histogram->bin_count = 0;
	for (;;) {
		uint64_t wanted = (uint64_t)(limit - histogram->bin_count) * type.size;
		const uint8_t *bytes;
		size_t size = cursor_peek(
			cursor, wanted < CURSOR_WINDOW ? (size_t)wanted : CURSOR_WINDOW, &bytes);

		size -= size % type.size;
		if (!size)
			return histogram;
		keep_bins(cursor, histogram, type, cursor_take(cursor, size), size);
	}
}

struct error *histogram_read(struct cursor *cursor, struct classic_file *file,
			     struct histogram fields, struct bin_type type)
{
	if (!cursor_may_hold(cursor, (uint64_t)fields.bin_count * type.size))
		return advise_fresh_profile(error_at(
			cursor->path, fields.file_offset,
			"the histogram claims %" PRIu32 " bins, but the file ends after %" PRIu64
			"; it is truncated or damaged",
			fields.bin_count, (cursor->size - cursor->offset) / type.size));

	struct error *error = check_fields(cursor, &fields);

	if (error)
		return advise_fresh_profile(error);
	if (read_bins(cursor, file, fields, type, fields.bin_count)->bin_count < fields.bin_count)
		return cursor_cut_short(cursor, fields.file_offset, "a histogram");
	return NULL;
}

struct error *histogram_read_to_end(struct cursor *cursor, struct classic_file *file,
				    struct histogram fields)
{
	uint64_t range = fields.low < fields.high ? fields.high - fields.low : 0;
	/* Reading one bin more than the range has bytes is enough for the check to refuse it. */
	struct error *error = check_fields(
		cursor, read_bins(cursor, file, fields, usual_bin_type,
				  range < UINT32_MAX ? (uint32_t)range + 1 : UINT32_MAX));

	if (error)
		return advise_fresh_profile(error);
	return cursor_at_end(cursor) ? NULL : cursor_cut_short(cursor, cursor->offset, "a bin");
}

/* Whether "seconds" stands where a histogram of the other address size would have its unit. */
static bool has_other_address_size(struct cursor *cursor)
{
	static const char seconds[] = "seconds";
	size_t other_size = cursor->target.address_size == 8 ? 4 : 8;
	size_t unit_offset = 2 * other_size + 2 * (size_t)WORD_SIZE;
	const uint8_t *bytes;

	return cursor_peek(cursor, unit_offset + sizeof(seconds), &bytes) ==
		       unit_offset + sizeof(seconds) &&
	       !memcmp(bytes + unit_offset, seconds, sizeof(seconds));
}

static struct error *adopt_unit(const struct cursor *cursor, struct classic_file *file,
				const uint8_t *bytes, uint64_t offset)
{
	struct unit unit = { .letter = (char)bytes[GMON_UNIT_NAME_SIZE] };
	bool readable = unit.letter >= ' ' && unit.letter <= '~';

	_Static_assert(sizeof(unit.name) > GMON_UNIT_NAME_SIZE, "the name must fit with its NUL");
	memcpy(unit.name, bytes, GMON_UNIT_NAME_SIZE);
	for (const char *c = unit.name; *c; c++)
		readable = readable && *c >= ' ' && *c <= '~';
	if (!readable || !*unit.name)
		return advise_fresh_profile(error_at(
			cursor->path, offset,
			"this histogram has no readable unit; the file is damaged, or has stray bytes at its end"));
	if (file->histograms.length && !unit_equals(&unit, &file->unit))
		return advise_fresh_profile(
			error_at(cursor->path, offset,
				 "this histogram counts %s, but an earlier one counts %s",
				 unit.name, file->unit.name));
	file->unit = unit;
	return NULL;
}

struct error *histogram_read_record(struct cursor *cursor, struct classic_file *file,
				    uint64_t offset)
{
	unsigned address_size = cursor->target.address_size;

	if (has_other_address_size(cursor))
		return cursor_other_address_size(cursor, offset);

	const uint8_t *bytes =
		cursor_take(cursor, 2 * address_size + 2 * WORD_SIZE + GMON_UNIT_NAME_SIZE + 1);
	struct histogram fields = { .file_offset = offset };

	if (!bytes)
		return cursor_cut_short(cursor, offset, "a histogram's header");
	fields.low = cursor_decode_address(cursor, &bytes);
	fields.high = cursor_decode_address(cursor, &bytes);
	fields.bin_count = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
	fields.rate = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);

	struct error *error = adopt_unit(cursor, file, bytes, offset);

	return error ? error : histogram_read(cursor, file, fields, usual_bin_type);
}

static int compare_histograms(const void *left, const void *right)
{
	const struct histogram *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->high, b->high);
	ORDER_BY(a->file_offset, b->file_offset);
	return 0;
}

struct error *histograms_check_overlap(struct classic_file *file)
{
	ARRAY_SORT(file->histograms, compare_histograms);
	for (size_t i = 1; i < file->histograms.length; i++) {
		const struct histogram *b = &file->histograms.items[i];
		const struct histogram *a = b - 1;

		if (b->low >= a->high || (a->low == b->low && a->high == b->high))
			continue;
		return advise_fresh_profile(error_at(
			file->path,
			a->file_offset > b->file_offset ? a->file_offset : b->file_offset,
			"two histograms overlap (0x%" PRIx64 " to 0x%" PRIx64 " and 0x%" PRIx64
			" to 0x%" PRIx64 "); were profiles of different builds merged?",
			a->low, a->high, b->low, b->high));
	}
	return NULL;
}
