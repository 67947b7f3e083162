/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads DWARF's line tables, which give each address its file and line. */
#include "symbols/dwarf/reader.h"

#include "base/bytes.h"

bool dwarf_unit_with_files(struct dwarf_reader *reader, Dwarf_CU *unit, Dwarf_Die *entry)
{
	const Dwarf_Die *skeleton = split_units_skeleton_of(&reader->splits, unit);

	return dwarf_cu_die(skeleton ? skeleton->cu : unit, entry, NULL, NULL, NULL, NULL, NULL,
			    NULL);
}

const char *dwarf_keep_path(struct dwarf_reader *reader, Dwarf_Die *entry, const char *name)
{
	if (!name)
		return NULL;
	if (name != reader->last_name || entry->cu != reader->last_unit) {
		Dwarf_Attribute attribute;
		Dwarf_Die *skeleton = split_units_skeleton_of(&reader->splits, entry->cu);
		const char *directory = dwarf_formstring(dwarf_attr_integrate(
			skeleton ? skeleton : entry, DW_AT_comp_dir, &attribute));
		AUTO(pointer)
		char *path = *name == '/' || !directory || *directory != '/' ?
				     xstrdup(name) :
				     concat(directory, "/", name, NULL);

		reader->last_name = name;
		reader->last_unit = entry->cu;
		reader->last_path = strings_keep(&reader->source->strings, path);
	}
	return reader->last_path;
}

/*
 * libdw 0.188 decodes all of a table to give the name of one file,
 * which takes longer than the rest of a report.  So in our private copy of the
 * section, each table is cut after its header.
 */
void dwarf_cut_line_tables(uint8_t *table, size_t size, bool big_endian)
{
	enum { LENGTH_SIZE = 4, VERSION_SIZE = 2, SIZES_IN_VERSION_5 = 2, LONGEST_START = 12 };

	for (size_t left = size; left >= LONGEST_START;) {
		uint64_t length = bytes_load(table, LENGTH_SIZE, big_endian);
		uint64_t version = bytes_load(table + LENGTH_SIZE, VERSION_SIZE, big_endian);
		unsigned fields = VERSION_SIZE + (version >= 5 ? SIZES_IN_VERSION_5 : 0);
		uint64_t header_length = fields + LENGTH_SIZE +
					 bytes_load(table + LENGTH_SIZE + fields, LENGTH_SIZE,
						    big_endian);

		if (length > left - LENGTH_SIZE || header_length > length)
			return;
		bytes_store(table, LENGTH_SIZE, big_endian, header_length);
		table += LENGTH_SIZE + length;
		left -= LENGTH_SIZE + (size_t)length;
	}
}

static uint64_t line_address(Dwarf_Lines *lines, size_t index)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(lines, index), &address);
	return address;
}

static size_t first_line_from(Dwarf_Lines *lines, size_t count, uint64_t address)
{
	size_t low = 0, high = count;

	BISECT(low, high, middle, line_address(lines, middle) < address);
	return low;
}

static void add_range(struct dwarf_reader *reader, struct code_range *range)
{
	Dwarf_Lines *lines;
	size_t count;

	if (dwarf_getsrclines(&range->entry, &lines, &count)) {
		if (dwarf_hasattr(&range->entry, DW_AT_stmt_list))
			reader->damage = dwarf_errmsg(-1);
		return;
	}
	for (size_t i = first_line_from(lines, count, range->low); i < count; i++) {
		Dwarf_Line *line = dwarf_onesrcline(lines, i);
		uint64_t address = line_address(lines, i);
		bool is_end = false;
		int number = 0;

		if (address >= range->high)
			break;
		dwarf_lineendsequence(line, &is_end);
		dwarf_lineno(line, &number);
		/* Code that is of no one line, numbered 0, goes with the line before. */
		if (!is_end && number > 0)
			source_add_line(reader->source,
					(struct source_line){
						address,
						dwarf_keep_path(reader, &range->entry,
								dwarf_linesrc(line, NULL, NULL)),
						.line = (uint32_t)number });
	}
	source_add_line(reader->source, (struct source_line){ .address = range->high });
}

void dwarf_add_lines(struct dwarf_reader *reader)
{
	uint64_t covered = 0;

	/* Several units claim a function of which the linker kept one copy. */
	FOR_EACH (range, reader->units) {
		if (range->high <= covered)
			continue;
		if (range->low < covered)
			range->low = covered;
		add_range(reader, range);
		covered = range->high;
	}
}
