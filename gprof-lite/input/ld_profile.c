/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What glibc's loader writes about one shared library under LD_PROFILE. */
#include "input/classic_formats.h"

#include "common/format/gmon_out.h"
#include "input/histogram.h"

static struct error *expect_tag(struct cursor *cursor, enum gmon_record_tag tag)
{
	uint64_t offset = cursor->offset;
	const uint8_t *bytes = cursor_take(cursor, WORD_SIZE);

	if (!bytes)
		return cursor_cut_short(cursor, offset, "a record's tag");
	if (cursor_decode(cursor, &bytes, WORD_SIZE) == tag)
		return NULL;
	return advise_fresh_profile(
		error_at(cursor->path, offset,
			 "a record of kind %u should start here; the file is damaged", tag));
}

/* Unused slots follow, up to the file's fixed size. */
static struct error *read_arcs(struct cursor *cursor, struct classic_file *file)
{
	uint64_t offset = cursor->offset, low = file->histograms.items[0].low;
	const uint8_t *bytes = cursor_take(cursor, WORD_SIZE);

	if (!bytes)
		return cursor_cut_short(cursor, offset, "the call records");
	for (uint64_t left = cursor_decode(cursor, &bytes, WORD_SIZE); left; left--) {
		struct arc arc;

		offset = cursor->offset;
		bytes = cursor_take(cursor, 2 * cursor->target.address_size + WORD_SIZE);
		if (!bytes)
			return cursor_cut_short(cursor, offset, "a call record");
		arc.caller = cursor_decode_address(cursor, &bytes);
		arc.caller = arc.caller ? low + arc.caller : NO_CALLER;
		arc.callee = low + cursor_decode_address(cursor, &bytes);
		arc.count = cursor_decode(cursor, &bytes, WORD_SIZE);
		ARRAY_PUSH(file->arcs) = arc;
	}
	return NULL;
}

struct error *ld_profile_read(struct cursor *cursor, struct classic_file *file)
{
	uint64_t offset = cursor->offset;
	struct error *error = expect_tag(cursor, GMON_RECORD_HISTOGRAM);

	file->format = CLASSIC_LD;
	if (!error)
		error = histogram_read_record(cursor, file, offset);
	if (!error)
		error = expect_tag(cursor, GMON_RECORD_ARC);
	return error ? error : read_arcs(cursor, file);
}
