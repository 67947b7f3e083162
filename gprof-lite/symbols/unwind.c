/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/unwind.h"

#include "base/bytes.h"

enum { FIELD_SIZE = 4, EH_HEADER_SIZE = 12, EH_ENTRY_SIZE = 8, PDATA_ENTRY_SIZE = 12 };

static struct unwind_table eh_frame_table(const struct object *object,
					  const struct section *section)
{
	/* Version 1, with the encodings that all linkers use: 4 bytes a field. */
	static const uint8_t usual_start[] = { 1, 0x1b, 0x03, 0x3b };
	uint64_t size = section->high - section->low;
	bool big_endian = object->target.big_endian;

	if (size < EH_HEADER_SIZE || memcmp(section->bytes, usual_start, sizeof(usual_start)) != 0)
		return (struct unwind_table){ 0 };

	uint64_t claimed = bytes_load(section->bytes + EH_HEADER_SIZE - FIELD_SIZE, FIELD_SIZE,
				      big_endian);

	return (struct unwind_table){
		.entries = section->bytes + EH_HEADER_SIZE,
		.length = claimed <= (size - EH_HEADER_SIZE) / EH_ENTRY_SIZE ? (size_t)claimed : 0,
		.entry_size = EH_ENTRY_SIZE,
		.base = section->low,
		.big_endian = big_endian,
	};
}

struct unwind_table unwind_table_of(const struct object *object)
{
	FOR_EACH (section, object->sections) {
		if (!section->bytes)
			continue;
		if (!strcmp(section->name, ".eh_frame_hdr"))
			return eh_frame_table(object, section);
		if (!strcmp(section->name, ".pdata") && object->cpu == CPU_X86_64)
			return (struct unwind_table){
				.entries = section->bytes,
				.length = (size_t)(section->high - section->low) / PDATA_ENTRY_SIZE,
				.entry_size = PDATA_ENTRY_SIZE,
				.base = object->image_start,
			};
	}
	return (struct unwind_table){ 0 };
}

uint64_t unwind_function_start(const struct unwind_table *table, size_t index)
{
	uint64_t offset = bytes_load(table->entries + index * table->entry_size, FIELD_SIZE,
				     table->big_endian);

	return table->base + sign_extend(offset, 8 * FIELD_SIZE);
}
