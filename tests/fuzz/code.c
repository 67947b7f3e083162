/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What we decode of an executable ourselves: its calls, unwind table, lines and .dwp index. */
#include "fuzz.h"
#include "symbols/code/instrumentation.h"
#include "symbols/dwarf/discarded_lines.h"
#include "symbols/dwarf/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	enum { TABLE_START = 0x100 };

	if (size < 2)
		return 0;

	struct options options = { .output_path = "/dev/null",
				   .selection.range = WHOLE_RUN,
				   .depth = UINT32_MAX,
				   .with_static_calls = true };
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(classic_file) struct classic_file profile;
	struct object *object = &inputs.object;

	AUTO(pointer) uint8_t *line_tables = xmemdup(data + 1, size - 1, size - 1);
	struct unit_share shares[PART_COUNT];

	fuzz_make_object(object, *data);
	package_index_find(data + 1, size - 1, *data & 2, *data, shares);
	dwarf_move_discarded_lines(line_tables, size - 1, object);
	dwarf_cut_line_tables(line_tables, size - 1, *data & 2);
	fuzz_make_profile(&profile);
	object->cpu = (enum cpu)((*data >> 4) % (CPU_RISCV + 1));
	object->defined.length /= 2;
	object->sections.items->bytes = data + 1;
	object->sections.items->high = FUZZ_TEXT_START + size - 1;
	ARRAY_PUSH(object->sections) = (struct section){
		.name = *data & 8 ? ".pdata" : ".eh_frame_hdr",
		.low = TABLE_START,
		.high = TABLE_START + size - 1,
		.bytes = data + 1,
	};
	load_start(&inputs, &options.load, &notes);
	object_counts_calls(object);
	fuzz_report(&inputs, &options, &profile);
	return 0;
}
