/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/dwarf/dwarf.h"

#include "symbols/dwarf/discarded_lines.h"
#include "symbols/dwarf/reader.h"

/* As dwarf_ranges, which does not know the base address of a split unit that it did not find. */
static ptrdiff_t next_range(struct dwarf_reader *reader, ptrdiff_t position, Dwarf_Addr *base,
			    struct code_range *range)
{
	Dwarf_Die *skeleton = split_units_skeleton_of(&reader->splits, range->entry.cu);
	Dwarf_Addr shift = 0;

	position = dwarf_ranges(&range->entry, position, base, &range->low, &range->high);
	if (skeleton && !*base && dwarf_hasattr(&range->entry, DW_AT_ranges))
		dwarf_lowpc(skeleton, &shift);
	range->low += shift;
	range->high += shift;
	if (position < 0)
		reader->damage = dwarf_errmsg(-1);
	return position;
}

/*
 * Adds the entry's code to the ranges, unless those are NULL.  Returns whether the linker has
 * discarded all of it, which then lies at address 0.
 */
static bool add_ranges(struct dwarf_reader *reader, struct code_ranges *ranges, Dwarf_Die *entry)
{
	struct code_range range = { .entry = *entry };
	Dwarf_Addr base = 0;
	bool has_code = false, has_live_code = false;

	for (ptrdiff_t next = 0; (next = next_range(reader, next, &base, &range)) > 0;) {
		has_code = true;
		if (range.low >= range.high || !object_code_at(reader->object, range.low))
			continue;
		has_live_code = true;
		if (ranges) {
			range.order = ranges->length;
			ARRAY_PUSH(*ranges) = range;
		}
	}
	return has_code && !has_live_code;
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

/* The calls that are inlined in a long discarded function may seem to lie in live code. */
struct pending_entry {
	Dwarf_Die entry;
	bool is_in_discarded_function;
};

static void walk_unit(struct dwarf_reader *reader, Dwarf_Die *unit, struct source_needs needs)
{
	/*
	 * C has no nested functions, and most entries are inside functions, so those are skipped if
	 * possible.
	 */
	bool inside_functions = needs.inlinings || !is_c(unit);
	struct code_ranges *functions = !needs.lines || needs.places ? &reader->functions : NULL;
	ARRAY(struct pending_entry) pending = { 0 };
	Dwarf_Die next;

	if (!dwarf_child(unit, &next))
		ARRAY_PUSH(pending) = (struct pending_entry){ next, false };
	while (pending.length) {
		Dwarf_Die entry = pending.items[--pending.length].entry;
		bool is_discarded = pending.items[pending.length].is_in_discarded_function;
		int tag = dwarf_tag(&entry);

		if (!dwarf_siblingof(&entry, &next))
			ARRAY_PUSH(pending) = (struct pending_entry){ next, is_discarded };
		if (tag == DW_TAG_subprogram)
			is_discarded = add_ranges(reader, functions, &entry);
		if (tag == DW_TAG_inlined_subroutine && needs.inlinings && !is_discarded)
			add_ranges(reader, &reader->inlinings, &entry);
		if (may_hold_code(tag, inside_functions) && !dwarf_child(&entry, &next))
			ARRAY_PUSH(pending) = (struct pending_entry){ next, is_discarded };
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
		if (add_ranges(reader, &reader->units, &entry) ||
		    (needs.lines && !needs.inlinings && !needs.places))
			continue;
		if (type == DW_UT_skeleton && !split_entry.addr &&
		    !split_units_find(&reader->splits, &entry, &split_entry))
			reader->missing_splits++;
		walk_unit(reader, split_entry.addr ? &split_entry : &entry, needs);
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
		     "%zu of the .dwo files of %s cannot be found, nor a .dwp package that has them, so their inlined functions are not shown; put the package beside it",
		     reader->missing_splits, object->path);
}

/* Changes our own copy of the line tables, before libdw reads them. */
static void prepare_lines(const struct debug_file *file, const struct object *object,
			  struct source_needs needs)
{
	Elf_Data *tables = debug_file_section(file, "line");

	if (tables && needs.lines)
		dwarf_move_discarded_lines(tables->d_buf, tables->d_size, object);
	else if (tables)
		dwarf_cut_line_tables(tables->d_buf, tables->d_size, object->target.big_endian);
}

void dwarf_read(struct source *source, const struct object *object, struct source_needs needs,
		struct notes *notes)
{
	struct debug_file file, shared = { 0 };
	struct dwarf_reader reader = { source, object, .splits = { object, .skeletons = &file } };

	if (debug_file_open(&file, object->dwarf_path)) {
		debug_file_add_shared_part(&file, &shared, object->dwarf_path, notes);
		prepare_lines(&file, object, needs);
		find_ranges(&reader, file.dwarf, needs);
		if (needs.lines)
			dwarf_add_lines(&reader);
		add_functions(&reader, needs);
		dwarf_add_inlinings(&reader, needs.places);
		diagnose(&reader, needs, notes);
	} else {
		note(notes, "the debug information of %s cannot be read: %s", object->dwarf_path,
		     file.problem);
	}
	free(reader.units.items);
	free(reader.functions.items);
	free(reader.inlinings.items);
	split_units_fini(&reader.splits);
	debug_file_fini(&file);
	debug_file_fini(&shared);
}
