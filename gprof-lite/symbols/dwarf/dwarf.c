/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/dwarf/dwarf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "symbols/dwarf/reader.h"

static void add_ranges(struct dwarf_reader *reader, struct code_ranges *ranges, Dwarf_Die *entry)
{
	Dwarf_Addr base, low, high;
	ptrdiff_t next = 0;

	/* The linker leaves the code that it discards at address 0. */
	while ((next = dwarf_ranges(entry, next, &base, &low, &high)) > 0)
		if (low < high && object_code_at(reader->object, low)) {
			struct code_range range = { low, high, *entry, ranges->length };

			ARRAY_PUSH(*ranges) = range;
		}
	if (next < 0)
		reader->damage = dwarf_errmsg(-1);
}

/* libdw mixes the lines of long discarded code with those of the unit's live code. */
static void check_discarded(struct dwarf_reader *reader, Dwarf_Die *unit, size_t first_range)
{
	Dwarf_Addr base, low, high;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &low, &high)) > 0;)
		for (size_t i = first_range;
		     low <= 1 && !object_code_at(reader->object, low) && i < reader->units.length;
		     i++)
			if (reader->units.items[i].low < high && high > reader->doubtful_below)
				reader->doubtful_below = high;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(a->order, b->order);
	return 0;
}

static bool may_hold_code(int tag, bool inside_functions)
{
	switch (tag) {
	case DW_TAG_namespace:
	case DW_TAG_module:
		return true;
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return inside_functions;
	default:
		return false;
	}
}

static bool is_c(Dwarf_Die *unit)
{
	int language = dwarf_srclang(unit);

	return language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
}

static void walk_unit(struct dwarf_reader *reader, Dwarf_Die *unit, struct source_needs needs)
{
	/*
	 * C has no nested functions, and most entries are inside functions, so those are skipped if
	 * possible.
	 */
	bool inside_functions = needs.inlinings || !is_c(unit);
	ARRAY(Dwarf_Die) pending = { 0 };
	Dwarf_Die next;

	if (!dwarf_child(unit, &next))
		ARRAY_PUSH(pending) = next;
	while (pending.length) {
		Dwarf_Die entry = pending.items[--pending.length];
		int tag = dwarf_tag(&entry);

		if (tag == DW_TAG_subprogram && (!needs.lines || needs.places))
			add_ranges(reader, &reader->functions, &entry);
		if (tag == DW_TAG_inlined_subroutine && needs.inlinings)
			add_ranges(reader, &reader->inlinings, &entry);
		if (!dwarf_siblingof(&entry, &next))
			ARRAY_PUSH(pending) = next;
		if (may_hold_code(tag, inside_functions) && !dwarf_child(&entry, &next))
			ARRAY_PUSH(pending) = next;
	}
	free(pending.items);
}

static void find_ranges(struct dwarf_reader *reader, Dwarf *dwarf, struct source_needs needs)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die entry, split_entry;
	uint8_t type;
	int status;

	while (!(status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, &split_entry))) {
		if (!entry.addr)
			reader->damage = "a unit is of an unknown version or type";
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;

		size_t first_range = reader->units.length;

		add_ranges(reader, &reader->units, &entry);
		if (needs.lines)
			check_discarded(reader, &entry, first_range);
		if (needs.inlinings || !needs.lines)
			walk_unit(reader, split_entry.addr ? &split_entry : &entry, needs);
		reader->missing_splits += type == DW_UT_skeleton && !split_entry.addr;
	}
	if (status < 0)
		reader->damage = dwarf_errmsg(-1);
	ARRAY_SORT(reader->units, compare_ranges);
	ARRAY_SORT(reader->functions, compare_ranges);
	ARRAY_SORT(reader->inlinings, compare_ranges);
}

static void add_functions(struct dwarf_reader *reader, struct source_needs needs)
{
	struct source *source = reader->source;
	uint64_t covered = 0;

	FOR_EACH (range, reader->functions) {
		if (range->low < covered)
			continue;
		if (!needs.lines) {
			source_add_line(source,
					(struct source_line){ .address = range->low,
							      .path = dwarf_declaring_file(
								      reader, &range->entry) });
			source_add_line(source, (struct source_line){ .address = range->high });
		}
		if (needs.places) {
			struct source_place place = dwarf_definition_of(reader, &range->entry);

			source_add_definition(source, (struct source_line){ range->low, place.path,
									    .line = place.line });
			source_add_definition(source,
					      (struct source_line){ .address = range->high });
		}
		covered = range->high;
	}
}

static void diagnose(const struct dwarf_reader *reader, struct source_needs needs,
		     struct notes *notes)
{
	const struct object *object = reader->object;

	if (reader->damage)
		note(notes,
		     "some of the debug information of %s cannot be read, so files, lines and inlined functions may be missing: %s",
		     object->dwarf_path, reader->damage);
	if (reader->missing_splits && needs.inlinings)
		note(notes,
		     "%zu of the .dwo files of %s cannot be found, so their inlined functions are not shown",
		     reader->missing_splits, object->path);
	if (reader->doubtful_below)
		note(notes,
		     "the lines of %s below address 0x%" PRIx64
		     " may be those of code that the linker discarded; link without --gc-sections, or with -no-pie",
		     object->path, reader->doubtful_below);
}

void dwarf_read(struct source *source, const struct object *object, struct source_needs needs,
		struct notes *notes)
{
	struct dwarf_reader reader = { .source = source, .object = object };

	elf_version(EV_CURRENT);

	int fd = open(object->dwarf_path, O_RDONLY);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;

	if (dwarf) {
		if (!needs.lines)
			dwarf_hide_lines(dwarf, object->target.big_endian);
		find_ranges(&reader, dwarf, needs);
		if (needs.lines)
			dwarf_add_lines(&reader);
		add_functions(&reader, needs);
		dwarf_add_inlinings(&reader, needs.places);
		diagnose(&reader, needs, notes);
	} else {
		note(notes, "the debug information of %s cannot be read: %s", object->dwarf_path,
		     fd < 0 ? strerror(errno) :
		     elf    ? dwarf_errmsg(-1) :
			      elf_errmsg(-1));
	}
	free(reader.units.items);
	free(reader.functions.items);
	free(reader.inlinings.items);
	dwarf_end(dwarf);
	elf_end(elf);
	if (fd >= 0)
		close(fd);
}
