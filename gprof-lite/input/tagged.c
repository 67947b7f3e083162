/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tagged format, which glibc and libgmon write; see gmon.out(5). */

#include <inttypes.h>

#include "common/format/gmon_out.h"
#include "input/classic_formats.h"
#include "input/histogram.h"

static bool is_known_version(uint32_t version)
{
	return version <= GMON_FILE_VERSION || version == LD_PROFILE_VERSION;
}

static struct error *read_header(struct cursor *cursor, struct classic_file *file,
				 struct gmon_stamp *stamp)
{
	const uint8_t *bytes = cursor_take(cursor,
					   GMON_FILE_MAGIC_SIZE + WORD_SIZE + sizeof(*stamp));

	if (!bytes)
		return cursor_cut_short(cursor, 0, "the header");
	bytes += GMON_FILE_MAGIC_SIZE;
	file->format = CLASSIC_TAGGED;
	file->version = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
	memcpy(stamp, bytes, sizeof(*stamp));
	if (is_known_version(file->version))
		return NULL;
	if (is_known_version(__builtin_bswap32(file->version)))
		return cursor_other_byte_order(cursor, GMON_FILE_MAGIC_SIZE);
	return advise_fresh_profile(error_at(cursor->path, GMON_FILE_MAGIC_SIZE,
					     "the format version is %" PRIu32
					     ", and only 0 and 1 exist; the header is damaged",
					     file->version));
}

static struct arc decode_arc(const uint8_t *bytes, unsigned address_size, bool big_endian)
{
	return (struct arc){
		bytes_load(bytes, address_size, big_endian),
		bytes_load(bytes + address_size, address_size, big_endian),
		bytes_load(bytes + 2 * (size_t)address_size, WORD_SIZE, big_endian),
	};
}

/* Reads an arc, and all that follow it at once, since most of a file's records are arcs. */
static struct error *read_arcs(struct cursor *cursor, struct classic_file *file, uint64_t offset)
{
	struct target target = cursor->target;
	size_t size = 2 * target.address_size + WORD_SIZE, used = 0;
	const uint8_t *bytes;
	size_t available = cursor_peek_buffered(cursor, size, &bytes);

	if (available < size)
		return cursor_cut_short(cursor, offset, "a call record");
	do {
		ARRAY_PUSH(file->arcs) = decode_arc(bytes + used, target.address_size,
						    target.big_endian);
		used += size + 1;
	} while (used + size <= available && bytes[used - 1] == GMON_RECORD_ARC);
	cursor_take(cursor, used - 1);
	return NULL;
}

static bool skip_strings(struct cursor *cursor, unsigned count)
{
	while (count) {
		const uint8_t *byte = cursor_take(cursor, 1);

		if (!byte)
			return false;
		count -= !*byte;
	}
	return true;
}

static bool read_block(struct cursor *cursor, struct classic_file *file)
{
	unsigned size = file->version ? cursor->target.address_size : 8;
	const uint8_t *bytes = cursor_take(cursor, 2 * (size_t)size);

	if (!bytes)
		return false;

	uint64_t first = cursor_decode(cursor, &bytes, size);
	uint64_t second = cursor_decode(cursor, &bytes, size);

	if (file->version) {
		ARRAY_PUSH(file->blocks) = (struct block){ first, second };
		return true;
	}
	/* Version 0 has the count first, and then a file, a function and a line. */
	ARRAY_PUSH(file->blocks) = (struct block){ second, first };
	return skip_strings(cursor, 2) && cursor_take(cursor, WORD_SIZE);
}

/*
 * glibc writes the number of blocks as wide as an address.  Then one half is
 * zero, which is neither a likely number nor a likely start of an address.
 */
static unsigned block_count_size(struct cursor *cursor, uint32_t version)
{
	unsigned wide = cursor->target.address_size;
	const uint8_t *bytes;

	if (!version || cursor_peek(cursor, wide, &bytes) < wide)
		return WORD_SIZE;

	uint64_t count = bytes_load(bytes, wide, cursor->target.big_endian);

	return count && count <= UINT32_MAX && cursor_may_hold(cursor, 2 * count * wide) ?
		       wide :
		       WORD_SIZE;
}

static struct error *read_blocks(struct cursor *cursor, struct classic_file *file, uint64_t offset)
{
	unsigned size = block_count_size(cursor, file->version);
	const uint8_t *bytes = cursor_take(cursor, size);
	uint64_t left = bytes ? cursor_decode(cursor, &bytes, size) : 0;
	bool whole = bytes && (file->version || skip_strings(cursor, 1));

	for (; whole && left; left--)
		whole = read_block(cursor, file);
	file->block_records++;
	return whole ? NULL : cursor_cut_short(cursor, offset, "a basic-block record");
}

static struct error *refuse_tag(struct cursor *cursor, uint8_t tag, uint64_t offset)
{
	enum { REST_SIZE = GMON_FILE_MAGIC_SIZE - 1 };
	const uint8_t *rest;

	if (tag == GMON_FILE_MAGIC[0] && cursor_peek(cursor, REST_SIZE, &rest) == REST_SIZE &&
	    !memcmp(rest, &GMON_FILE_MAGIC[1], REST_SIZE))
		return cursor_second_profile(cursor, offset);
	return advise_fresh_profile(error_at(
		cursor->path, offset,
		"a record of unknown kind %u starts here; the file is damaged, or has stray bytes at its end",
		tag));
}

static struct error *read_record(struct cursor *cursor, struct classic_file *file)
{
	uint64_t offset = cursor->offset;
	uint8_t tag = *cursor_take(cursor, 1);

	switch (tag) {
	case GMON_RECORD_HISTOGRAM:
		return histogram_read_record(cursor, file, offset);
	case GMON_RECORD_ARC:
		return read_arcs(cursor, file, offset);
	case GMON_RECORD_BLOCKS:
		return read_blocks(cursor, file, offset);
	default:
		return refuse_tag(cursor, tag, offset);
	}
}

static uint16_t content_check(const struct classic_file *file)
{
	uint16_t check = 0;

	FOR_EACH (histogram, file->histograms) {
		check += gmon_check_term(histogram->low, histogram->high, histogram->rate);
		FOR_EACH (bin, histogram->bins)
			check += gmon_check_term(0, histogram_bin_start(histogram, bin->index),
						 bin->count);
	}
	FOR_EACH (arc, file->arcs)
		check += gmon_check_term(arc->caller, arc->callee, arc->count);
	return check;
}

static struct stamp decode_stamp(const struct gmon_stamp *stamp)
{
	uint8_t id[sizeof(uint64_t)] = { 0 };

	/* GNU gprof -s leaves stray bytes here. */
	if (memcmp(stamp->mark, GMON_STAMP_MARK, sizeof(stamp->mark)) != 0)
		return (struct stamp){ 0 };
	memcpy(id, stamp->profile_id, sizeof(stamp->profile_id));
	return (struct stamp){
		.present = true,
		.build_tag = (uint16_t)bytes_load(stamp->build_tag, 2, false),
		.profile_id = bytes_load(id, sizeof(id), false),
	};
}

static void read_stamp(struct classic_file *file, const struct gmon_stamp *stamp)
{
	file->stamp = decode_stamp(stamp);
	file->stamp.content_intact = file->stamp.present &&
				     bytes_load(stamp->content_check, 2, false) ==
					     content_check(file) &&
				     unit_is_seconds(&file->unit);
}

struct stamp tagged_peek_stamp(struct cursor *cursor)
{
	struct gmon_stamp stamp = { 0 };
	const uint8_t *bytes = cursor_take(cursor,
					   GMON_FILE_MAGIC_SIZE + WORD_SIZE + sizeof(stamp));

	if (bytes)
		memcpy(&stamp, bytes + GMON_FILE_MAGIC_SIZE + WORD_SIZE, sizeof(stamp));
	return decode_stamp(&stamp);
}

struct error *tagged_read(struct cursor *cursor, struct classic_file *file)
{
	struct gmon_stamp stamp = { 0 };
	struct error *error = read_header(cursor, file, &stamp);

	if (!error && file->version == LD_PROFILE_VERSION)
		return ld_profile_read(cursor, file);
	if (!error && cursor_at_end(cursor))
		return advise_fresh_profile(
			error_at(cursor->path, cursor->offset,
				 "the file is truncated: it has a header and nothing else"));
	while (!error && !cursor_at_end(cursor))
		error = read_record(cursor, file);
	if (error)
		return error;
	read_stamp(file, &stamp);
	return histograms_check_overlap(file);
}
