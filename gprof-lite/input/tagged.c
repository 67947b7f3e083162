/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/tagged.h"

#include <inttypes.h>

#include "input/histogram.h"

#define OTHER_MACHINE_ADVICE "Name the executable that wrote this profile."

enum { WORD_SIZE = 4, SWAPPED_VERSION = 1 << 24 };

struct header {
	uint32_t version;
	struct gmon_stamp stamp;
};

static struct error *read_header(struct cursor *cursor, struct header *header)
{
	const uint8_t *bytes = cursor_take(cursor,
					   GMON_FILE_MAGIC_SIZE + WORD_SIZE +
						   sizeof(header->stamp));

	if (!bytes)
		return cursor_cut_short(cursor, 0, "the header");
	bytes += GMON_FILE_MAGIC_SIZE;
	header->version = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
	memcpy(&header->stamp, bytes, sizeof(header->stamp));
	if (header->version == SWAPPED_VERSION)
		return error_advise(
			error_at(
				cursor->path, GMON_FILE_MAGIC_SIZE,
				"this profile is from another program: its byte order is not the executable's"),
			OTHER_MACHINE_ADVICE);
	if (header->version > GMON_FILE_VERSION)
		return advise_fresh_profile(error_at(
			cursor->path, GMON_FILE_MAGIC_SIZE,
			"the format version is %" PRIu32
			", and only 0 and 1 exist; the header is damaged",
			header->version));
	return NULL;
}

/* Where a histogram of the other address size has its unit, is it "seconds"? */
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

static struct error *adopt_unit(const struct cursor *cursor,
				struct profile *profile, const uint8_t *bytes,
				uint64_t offset)
{
	struct unit unit = { .letter = (char)bytes[GMON_UNIT_NAME_SIZE] };
	bool readable = unit.letter >= ' ' && unit.letter <= '~';

	memcpy(unit.name, bytes, GMON_UNIT_NAME_SIZE);
	for (const char *c = unit.name; *c; c++)
		readable = readable && *c >= ' ' && *c <= '~';
	if (!readable || !*unit.name)
		return advise_fresh_profile(error_at(
			cursor->path, offset,
			"this histogram has no readable unit; the file is damaged, or has stray bytes at its end"));
	if (profile->histograms.length && !unit_equals(&unit, &profile->unit))
		return advise_fresh_profile(error_at(
			cursor->path, offset,
			"this histogram counts %s, but an earlier one counts %s",
			unit.name, profile->unit.name));
	profile->unit = unit;
	return NULL;
}

static struct error *read_histogram(struct cursor *cursor,
				    struct profile *profile, uint64_t offset)
{
	unsigned address_size = cursor->target.address_size;

	if (has_other_address_size(cursor))
		return error_advise(
			error_at(
				cursor->path, offset,
				"this profile is from another program: its addresses are not %u bits wide, as the executable's are",
				8 * address_size),
			OTHER_MACHINE_ADVICE);

	const uint8_t *bytes = cursor_take(cursor,
					   2 * address_size + 2 * WORD_SIZE +
						   GMON_UNIT_NAME_SIZE + 1);
	struct histogram fields = { .file_offset = offset };

	if (!bytes)
		return cursor_cut_short(cursor, offset, "a histogram's header");
	fields.low = cursor_decode_address(cursor, &bytes);
	fields.high = cursor_decode_address(cursor, &bytes);
	fields.bin_count = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);
	fields.rate = (uint32_t)cursor_decode(cursor, &bytes, WORD_SIZE);

	struct error *error = adopt_unit(cursor, profile, bytes, offset);

	return error ? error : histogram_read(cursor, profile, fields);
}

static struct error *read_arc(struct cursor *cursor, struct profile *profile,
			      uint64_t offset)
{
	const uint8_t *bytes = cursor_take(
		cursor, 2 * cursor->target.address_size + WORD_SIZE);
	struct arc arc;

	if (!bytes)
		return cursor_cut_short(cursor, offset, "a call record");
	arc.caller = cursor_decode_address(cursor, &bytes);
	arc.callee = cursor_decode_address(cursor, &bytes);
	arc.count = cursor_decode(cursor, &bytes, WORD_SIZE);
	ARRAY_PUSH(profile->arcs) = arc;
	return NULL;
}

static struct error *skip_blocks(struct cursor *cursor, struct profile *profile,
				 uint64_t offset)
{
	const uint8_t *bytes = cursor_take(cursor, WORD_SIZE);

	for (uint64_t left = bytes ? cursor_decode(cursor, &bytes, WORD_SIZE) :
				     0;
	     left && bytes; left--)
		bytes = cursor_take(cursor,
				    2 * (size_t)cursor->target.address_size);
	if (!bytes)
		return cursor_cut_short(cursor, offset, "a basic-block record");
	profile->block_records++;
	return NULL;
}

static struct error *refuse_tag(struct cursor *cursor, uint8_t tag,
				uint64_t offset)
{
	enum { REST_SIZE = GMON_FILE_MAGIC_SIZE - 1 };
	const uint8_t *rest;

	if (tag == GMON_FILE_MAGIC[0] &&
	    cursor_peek(cursor, REST_SIZE, &rest) == REST_SIZE &&
	    !memcmp(rest, &GMON_FILE_MAGIC[1], REST_SIZE))
		return error_advise(
			error_at(
				cursor->path, offset,
				"a second profile starts here; was monitor() called twice, or were two files joined?"),
			"To sum profiles, name each file.  A program built with gmon-cc may call monitor() at any time.");
	return advise_fresh_profile(error_at(
		cursor->path, offset,
		"a record of unknown kind %u starts here; the file is damaged, or has stray bytes at its end",
		tag));
}

static struct error *read_record(struct cursor *cursor, struct profile *profile)
{
	uint64_t offset = cursor->offset;
	uint8_t tag = *cursor_take(cursor, 1);

	switch (tag) {
	case GMON_RECORD_HISTOGRAM:
		return read_histogram(cursor, profile, offset);
	case GMON_RECORD_ARC:
		return read_arc(cursor, profile, offset);
	case GMON_RECORD_BLOCKS:
		return skip_blocks(cursor, profile, offset);
	default:
		return refuse_tag(cursor, tag, offset);
	}
}

static uint16_t content_check(const struct profile *profile)
{
	uint16_t check = 0;

	FOR_EACH (histogram, profile->histograms) {
		check += gmon_check_term(histogram->low, histogram->high,
					 histogram->rate);
		FOR_EACH (bin, histogram->bins)
			check += gmon_check_term(
				0, histogram_bin_start(histogram, bin->index),
				bin->count);
	}
	FOR_EACH (arc, profile->arcs)
		check += gmon_check_term(arc->caller, arc->callee, arc->count);
	return check;
}

static uint16_t low_byte_first(const uint8_t bytes[2])
{
	return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static void read_stamp(struct profile *profile, const struct gmon_stamp *stamp)
{
	/* GNU gprof -s leaves stray bytes here. */
	if (memcmp(stamp->mark, GMON_STAMP_MARK, sizeof(stamp->mark)) != 0)
		return;
	profile->stamp = (struct stamp){
		.present = true,
		.content_intact = low_byte_first(stamp->content_check) ==
					  content_check(profile) &&
				  unit_equals(&profile->unit, &unit_seconds),
		.build_tag = low_byte_first(stamp->build_tag),
	};
}

struct error *tagged_read(struct cursor *cursor, struct profile *profile)
{
	struct header header = { 0 };
	struct error *error = read_header(cursor, &header);

	if (!error && cursor_at_end(cursor))
		return advise_fresh_profile(error_at(
			cursor->path, cursor->offset,
			"the file is truncated: it has a header and nothing else"));
	while (!error && !cursor_at_end(cursor))
		error = read_record(cursor, profile);
	if (error)
		return error;
	read_stamp(profile, &header.stamp);
	return histograms_check_overlap(profile);
}
