/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the parts of the dwarf module share, and no other module sees. */
#ifndef SYMBOLS_DWARF_READER_H
#define SYMBOLS_DWARF_READER_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "symbols/dwarf/split_units.h"
#include "symbols/source.h"

/* Some of the code of a unit, a function or an inlined call. */
struct code_range {
	uint64_t low, high;
	Dwarf_Die entry;
	size_t order; /* in the file, where an entry follows those that it is in */
};

struct code_ranges {
	struct code_range *items;
	size_t length, capacity;
};

struct dwarf_reader {
	struct source *source;
	const struct object *object;
	struct code_ranges units, functions, inlinings; /* each by address */
	struct split_units splits;
	const char *last_name, *last_path;
	const Dwarf_CU *last_unit; /* units in different directories may share a name */
	const char *damage; /* libdw's words for a failure, or NULL */
	size_t missing_splits; /* units whose .dwo files were not found */
};

/* Gives the first entry of the unit, or of its skeleton if only that knows its files. */
bool dwarf_unit_with_files(struct dwarf_reader *reader, Dwarf_CU *unit, Dwarf_Die *entry);

/* The whole path of a file that the entry's unit names. */
const char *dwarf_keep_path(struct dwarf_reader *reader, Dwarf_Die *entry, const char *name);

/* Makes libdw take each line table for empty, but for its list of files. */
void dwarf_cut_line_tables(uint8_t *table, size_t size, bool big_endian);

/* The file that a function is declared in, or else that of its unit. */
const char *dwarf_declaring_file(struct dwarf_reader *reader, Dwarf_Die *function);

/* These have no path if the entry does not say. */
struct source_place dwarf_definition_of(struct dwarf_reader *reader, Dwarf_Die *function);
struct source_place dwarf_site_of(struct dwarf_reader *reader, Dwarf_Die *inlined_call);

void dwarf_add_lines(struct dwarf_reader *reader);
void dwarf_add_inlinings(struct dwarf_reader *reader, bool with_places);

#endif
