/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats of 4.4BSD and older, which MinGW and Cygwin write too. */
#include "input/classic_formats.h"

#include "common/format/gmon_out.h"
#include "input/histogram.h"

enum { WIDEST_LIKELY_BIN = 1024 };

static size_t old_header_size(struct target target)
{
	return 2 * (size_t)target.address_size + WORD_SIZE;
}

bool bsd_has_version(struct cursor *cursor, struct target target)
{
	size_t offset = old_header_size(target);
	const uint8_t *bytes;

	return cursor_peek(cursor, offset + WORD_SIZE, &bytes) == offset + WORD_SIZE &&
	       bytes_load(bytes + offset, WORD_SIZE, target.big_endian) == BSD44_VERSION;
}

/* Returns the size of the header and the bins together. */
static uint32_t decode_old_header(const struct cursor *cursor, const uint8_t *bytes,
				  struct histogram *fields)
{
	fields->low = cursor_decode_address(cursor, &bytes);
	fields->high = cursor_decode_address(cursor, &bytes);
	return (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
}

bool bsd_header_is_plausible(struct cursor *cursor)
{
	size_t header_size = old_header_size(cursor->target);
	struct histogram fields;
	const uint8_t *bytes;

	if (cursor_peek(cursor, header_size, &bytes) < header_size)
		return false;

	uint64_t size = decode_old_header(cursor, bytes, &fields);
	uint64_t range = fields.high - fields.low;

	return fields.low < fields.high && size > header_size &&
	       !((fields.low | size) % GMON_BIN_SIZE) &&
	       (size - header_size) / GMON_BIN_SIZE <= range && range / size <= WIDEST_LIKELY_BIN;
}

/*
 * FreeBSD gives a bin's size in bits, negative if it is signed.  Windows leaves stray bytes there.
 */
static struct bin_type decode_bin_type(const struct cursor *cursor, const uint8_t *spare)
{
	int64_t bits = (int64_t)sign_extend(cursor_decode(cursor, &spare, WORD_SIZE),
					    8 * WORD_SIZE);

	for (unsigned size = 1; size <= sizeof(uint64_t); size *= 2)
		if (!cursor->target.is_windows && llabs(bits) == 8LL * size)
			return (struct bin_type){ size, bits < 0 };
	return usual_bin_type;
}

/*
 * A 64-bit compiler pads the old header by one word, and nothing says whether
 * the writer did.  Without it, bins that do not divide the range give it away.
 */
static bool old_header_is_padded(const struct cursor *cursor, struct classic_file *file,
				 uint64_t range, uint64_t size)
{
	enum { PADDING_BINS = WORD_SIZE / GMON_BIN_SIZE, GLIBC_ROUNDING = 8 };
	uint64_t bins = (size - cursor->offset) / GMON_BIN_SIZE;

	if (cursor->target.address_size == WORD_SIZE || size < cursor->offset ||
	    bins <= PADDING_BINS || !(range % bins) || range % (bins - PADDING_BINS))
		return false;
	/* A profile that was converted from glibc's has bins like that too, without any padding. */
	file->padding_is_unsure = bins * GMON_BIN_SIZE == range / 2 + WORD_SIZE &&
				  !(bins * GMON_BIN_SIZE % GLIBC_ROUNDING);
	return !file->padding_is_unsure;
}

static struct error *read_histogram(struct cursor *cursor, struct classic_file *file)
{
	bool is_old = file->format == CLASSIC_OLD_BSD;
	struct bin_type type = usual_bin_type;
	struct histogram fields = { 0 };
	const uint8_t *bytes = cursor_take(cursor, old_header_size(cursor->target));

	if (!bytes)
		return cursor_cut_short(cursor, 0, "the header");

	uint32_t size = decode_old_header(cursor, bytes, &fields);

	if (!is_old)
		bytes = cursor_take(cursor, 2 * WORD_SIZE + BSD44_SPARE_SIZE);
	else if (old_header_is_padded(cursor, file, fields.high - fields.low, size))
		bytes = cursor_take(cursor, WORD_SIZE);
	if (!bytes)
		return cursor_cut_short(cursor, 0, "the header");
	if (!is_old) {
		bytes += WORD_SIZE;
		fields.rate = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
		type = decode_bin_type(cursor, bytes);
	}
	if (size < cursor->offset || (size - cursor->offset) % type.size)
		return advise_fresh_profile(error_at(
			cursor->path, 2 * (uint64_t)cursor->target.address_size,
			"the size in the header, %u bytes, is not that of a header and whole bins",
			size));
	fields.bin_count = (uint32_t)((size - cursor->offset) / type.size);
	file->rate_is_assumed = !fields.rate;
	if (!fields.rate)
		fields.rate = ASSUMED_RATE;
	return histogram_read(cursor, file, fields, type);
}

static bool starts_second_profile(const struct classic_file *file, const struct arc *arc)
{
	const struct histogram *histogram = file->histograms.items;

	return arc->caller == histogram->low && arc->callee == histogram->high;
}

static struct error *read_arc(struct cursor *cursor, struct classic_file *file)
{
	struct target target = cursor->target;
	uint64_t offset = cursor->offset;
	const uint8_t *bytes = cursor_take(cursor, 3 * (size_t)target.address_size);
	struct arc arc;

	if (!bytes)
		return cursor_cut_short(cursor, offset, "a call record");
	arc.caller = cursor_decode_address(cursor, &bytes);
	arc.callee = cursor_decode_address(cursor, &bytes);
	/*
	 * The count is a long.  Where that is shorter than an address, uncleared padding follows.
	 */
	arc.count = cursor_decode(cursor, &bytes,
				  target.has_short_long ? WORD_SIZE : target.address_size);
	if (starts_second_profile(file, &arc))
		return cursor_second_profile(cursor, offset);
	ARRAY_PUSH(file->arcs) = arc;
	return NULL;
}

struct error *bsd_read(struct cursor *cursor, struct classic_file *file)
{
	file->format = bsd_has_version(cursor, cursor->target) ? CLASSIC_BSD44 : CLASSIC_OLD_BSD;
	file->unit = measures[MEASURE_CPU_TIME].unit;

	struct error *error = read_histogram(cursor, file);

	while (!error && !cursor_at_end(cursor))
		error = read_arc(cursor, file);
	return error;
}
