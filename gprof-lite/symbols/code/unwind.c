/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/code/unwind.h"

#include "base/bytes.h"
#include "common/elf/eh_frame_hdr.h"

enum { FIELD_SIZE = 4, PDATA_ENTRY_SIZE = 12 };

static struct unwind_table eh_frame_table(const struct object *object,
					  const struct section *section)
{
	struct gmon_buffer content = gmon_buffer(section->bytes,
						 (size_t)(section->high - section->low));
	struct gmon_eh_index index = gmon_eh_index(&content.memory, 0, object->target.big_endian);

	return (struct unwind_table){
		.entries = index.rows,
		.length = index.count,
		.entry_size = GMON_EH_INDEX_ROW_SIZE,
		.base = section->low,
		.big_endian = index.is_big_endian,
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
