/* SPDX-License-Identifier: MIT */
#include "write/gmon_writer.h"

#include <string.h>

#include "base/file_writer.h"

#define PUT(type, value) gmon_file_writer_put(&writer, &(type){ value }, sizeof(type))

static struct gmon_file_writer writer;
static uint16_t content_check;

/* The bins that are not empty, in order: the reserved ones, then the code's. */
struct bins {
	const struct gmon_classic *profile;
	size_t next;
};

static uintptr_t reserved_address(const struct gmon_classic *profile, size_t index)
{
	return (uintptr_t)profile->builder.image_start + index * GMON_BIN_SIZE;
}

static bool bins_peek(struct bins *bins, struct gmon_address_count *bin)
{
	const struct gmon_classic *profile = bins->profile;

	for (; bins->next < GMON_RESERVED_BINS; bins->next++) {
		bin->address = reserved_address(profile, bins->next);
		bin->count = profile->builder.reserved[bins->next];
		if (bin->count)
			return true;
	}
	if (bins->next - GMON_RESERVED_BINS == profile->samples.length)
		return false;
	*bin = profile->samples.entries[bins->next - GMON_RESERVED_BINS];
	return true;
}

static void put_histogram_header(const struct gmon_classic *profile, uintptr_t low, uintptr_t high)
{
	static const char unit[GMON_UNIT_NAME_SIZE] = "seconds";

	PUT(uint8_t, GMON_RECORD_HISTOGRAM);
	PUT(uintptr_t, low);
	PUT(uintptr_t, high);
	PUT(uint32_t, (uint32_t)((high - low) / GMON_BIN_SIZE));
	PUT(uint32_t, profile->rate_hz);
	gmon_file_writer_put(&writer, unit, sizeof(unit));
	PUT(char, 's');
	content_check += gmon_check_term(low, high, profile->rate_hz);
}

static void put_bin(uintptr_t address, uint16_t count)
{
	PUT(uint16_t, count);
	content_check += gmon_check_term(0, address, count);
}

/* Writes one record, for a range in which every count fits a bin. */
static void put_histogram(struct bins *bins, uintptr_t low, uintptr_t high)
{
	struct gmon_address_count bin;

	put_histogram_header(bins->profile, low, high);
	for (; bins_peek(bins, &bin) && bin.address < high; bins->next++) {
		gmon_file_writer_put_zeros(&writer, bin.address - low);
		put_bin(bin.address, (uint16_t)bin.count);
		low = bin.address + GMON_BIN_SIZE;
	}
	gmon_file_writer_put_zeros(&writer, high - low);
}

static void put_overflowing_bin(const struct gmon_classic *profile, struct gmon_address_count bin)
{
	while (bin.count) {
		uint16_t part = bin.count < UINT16_MAX ? (uint16_t)bin.count : UINT16_MAX;

		put_histogram_header(profile, bin.address, bin.address + GMON_BIN_SIZE);
		put_bin(bin.address, part);
		bin.count -= part;
	}
}

/*
 * Readers add up records of the same range and refuse any other overlap, so the
 * range is cut around each bin that needs more than one record.
 */
static void put_range(struct bins *bins, uintptr_t low, uintptr_t high)
{
	struct bins ahead = *bins;
	struct gmon_address_count bin;

	for (; bins_peek(&ahead, &bin) && bin.address < high; ahead.next++) {
		if (bin.count <= UINT16_MAX)
			continue;
		if (low < bin.address)
			put_histogram(bins, low, bin.address);
		put_overflowing_bin(bins->profile, bin);
		bins->next = ahead.next + 1;
		low = bin.address + GMON_BIN_SIZE;
	}
	if (low < high)
		put_histogram(bins, low, high);
}

static void put_samples(const struct gmon_classic *profile)
{
	struct bins bins = { .profile = profile };
	struct gmon_range range = profile->histogram;
	uintptr_t reserved_end = reserved_address(profile, GMON_RESERVED_BINS);
	struct gmon_address_count first;

	if (range.low <= reserved_end || !range.high) {
		range.low = reserved_address(profile, 0);
		if (range.high < reserved_end)
			range.high = reserved_end;
	} else if (bins_peek(&bins, &first) && first.address < reserved_end) {
		put_range(&bins, reserved_address(profile, 0), reserved_end);
	}
	for (struct gmon_range piece; (piece = gmon_classic_next_piece(profile, range.low)).high;
	     range.low = piece.high)
		put_range(&bins, piece.low > range.low ? piece.low : range.low,
			  piece.high < range.high ? piece.high : range.high);
}

static void put_arc(uintptr_t caller, uintptr_t callee, uint32_t count)
{
	PUT(uint8_t, GMON_RECORD_ARC);
	PUT(uintptr_t, caller);
	PUT(uintptr_t, callee);
	PUT(uint32_t, count);
	content_check += gmon_check_term(caller, callee, count);
}

static void put_arcs(const struct gmon_sorted_counts *arcs)
{
	for (size_t i = 0; i < arcs->length; i++) {
		struct gmon_address_count arc = arcs->entries[i];

		for (; arc.count > UINT32_MAX; arc.count -= UINT32_MAX)
			put_arc(arc.caller, arc.address, UINT32_MAX);
		put_arc(arc.caller, arc.address, (uint32_t)arc.count);
	}
}

static void put_notes(const struct gmon_classic *profile)
{
	for (size_t i = GMON_RESERVED_BINS; i < GMON_RESERVED_COUNT; i++)
		for (uint64_t left = profile->builder.reserved[i], part; left; left -= part) {
			part = left < UINTPTR_MAX ? left : UINTPTR_MAX;
			put_arc((uintptr_t)part, reserved_address(profile, i), 0);
		}
}

static void store_low_byte_first(uint8_t *bytes, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)(value >> 8 * i);
}

static void put_header(const struct gmon_classic *profile, uint64_t profile_id)
{
	struct gmon_stamp stamp;

	store_low_byte_first(stamp.profile_id, sizeof(stamp.profile_id), profile_id);
	store_low_byte_first(stamp.build_tag, sizeof(stamp.build_tag), profile->build_tag);
	store_low_byte_first(stamp.content_check, sizeof(stamp.content_check), content_check);
	memcpy(stamp.mark, GMON_STAMP_MARK, sizeof(stamp.mark));
	gmon_file_writer_put(&writer, GMON_FILE_MAGIC, GMON_FILE_MAGIC_SIZE);
	PUT(uint32_t, GMON_FILE_VERSION);
	gmon_file_writer_put(&writer, &stamp, sizeof(stamp));
}

int gmon_write_profile(int fd, const struct gmon_classic *profile, uint64_t profile_id)
{
	gmon_file_writer_init(&writer, fd);
	content_check = 0;
	put_header(profile, profile_id);
	put_samples(profile);
	put_arcs(&profile->arcs);
	put_notes(profile);
	/* The header is written again, now that the content check is known. */
	gmon_file_writer_seek(&writer, 0);
	put_header(profile, profile_id);
	return gmon_file_writer_seek(&writer, 0);
}
