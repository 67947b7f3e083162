/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The mon.out of System V, which has counts but no callers. */
#include "input/classic_formats.h"

#include <inttypes.h>

#include "input/histogram.h"

/* Older releases have an int and then padding, where later ones have a size_t. */
static uint64_t decode_slot_count(const struct cursor *cursor, const uint8_t *bytes)
{
	uint64_t count = bytes_load(bytes, WORD_SIZE, cursor->target.big_endian);

	return count ? count : cursor_decode_address(cursor, &bytes);
}

static struct error *read_slots(struct cursor *cursor, struct classic_file *file, uint64_t count)
{
	for (; count; count--) {
		uint64_t offset = cursor->offset;
		const uint8_t *bytes = cursor_take(cursor, 2 * (size_t)cursor->target.address_size);
		struct arc arc = { .caller = NO_CALLER };

		if (!bytes)
			return cursor_cut_short(cursor, offset, "the call counts");
		arc.callee = cursor_decode_address(cursor, &bytes);
		arc.count = cursor_decode_address(cursor, &bytes);
		if (arc.callee && arc.count)
			ARRAY_PUSH(file->arcs) = arc;
	}
	return NULL;
}

struct error *mon_out_read(struct cursor *cursor, struct classic_file *file)
{
	struct histogram fields = { .rate = ASSUMED_RATE };
	const uint8_t *bytes = cursor_take(cursor, 3 * (size_t)cursor->target.address_size);

	file->format = CLASSIC_MON;
	file->unit = measures[MEASURE_CPU_TIME].unit;
	file->rate_is_assumed = true;
	if (!bytes)
		return cursor_cut_short(cursor, 0, "the header");
	fields.low = cursor_decode_address(cursor, &bytes);
	fields.high = cursor_decode_address(cursor, &bytes);

	struct error *error = read_slots(cursor, file, decode_slot_count(cursor, bytes));

	if (error || cursor_at_end(cursor))
		return error;
	fields.file_offset = cursor->offset;
	return histogram_read_to_end(cursor, file, fields);
}
