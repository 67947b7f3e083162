/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/dwarf/split_units.h"

#include <dwarf.h>
#include <gelf.h>

#include "base/bytes.h"

static const struct {
	const char *name;
	uint64_t column; /* its number in a package's index */
} parts[PART_COUNT] = {
	[PART_INFO] = { "info.dwo", 1 },
	[PART_ABBREV] = { "abbrev.dwo", 3 },
	[PART_STR_OFFSETS] = { "str_offsets.dwo", 6 },
	/* Before DWARF 5 this is the number of the macros, but then there is no such section. */
	[PART_RNGLISTS] = { "rnglists.dwo", 8 },
};

/*
 * As section 7.3.5.3 of DWARF 5 has it: a header, a hash table of ids, a row's number for each slot
 * of that, the columns' numbers, the rows of offsets, and the rows of sizes.
 */
bool package_index_find(const uint8_t *index, size_t size, bool big_endian, uint64_t id,
			struct unit_share shares[PART_COUNT])
{
	const uint64_t word = 4, id_size = 8, header_size = 4 * word, most_columns = 255;

	if (size < header_size)
		return false;

	uint64_t columns = bytes_load(index + word, sizeof(uint32_t), big_endian);
	uint64_t rows = bytes_load(index + 2 * word, sizeof(uint32_t), big_endian);
	uint64_t slots = bytes_load(index + 3 * word, sizeof(uint32_t), big_endian);
	uint64_t row_numbers = header_size + slots * id_size, table = row_numbers + slots * word;
	uint64_t row = 0;

	if (columns > most_columns || table + (2 * rows + 1) * columns * word > size)
		return false;
	for (uint64_t tries = 0, next = id; tries < slots && !row; tries++, next += id >> 32 | 1) {
		uint64_t slot = next & (slots - 1);

		row = bytes_load(index + row_numbers + slot * word, sizeof(uint32_t), big_endian);
		if (!row || row > rows)
			return false;
		if (bytes_load(index + header_size + slot * id_size, sizeof(id), big_endian) != id)
			row = 0;
	}
	for (uint64_t column = 0; row && column < columns; column++) {
		const uint8_t *top = index + table + column * word;
		const uint8_t *offset = top + row * columns * word;

		for (size_t part = 0; part < PART_COUNT; part++)
			if (bytes_load(top, sizeof(uint32_t), big_endian) == parts[part].column)
				shares[part] = (struct unit_share){
					bytes_load(offset, sizeof(uint32_t), big_endian),
					bytes_load(offset + rows * columns * word, sizeof(uint32_t),
						   big_endian),
				};
	}
	return row;
}

static char section_names[] = "\0.debug_info.dwo\0.debug_abbrev.dwo\0.debug_str_offsets.dwo"
			      "\0.debug_rnglists.dwo\0.debug_str.dwo\0.debug_addr.dwo"
			      "\0.debug_ranges.dwo";

static const struct unit_share whole = { 0, UINT64_MAX };

/* The name is one of those above without its start, or NULL for the table of those names. */
static void add_section(Elf *elf, const char *name, const Elf_Data *from, struct unit_share share)
{
	Elf_Scn *section = from && share.offset < from->d_size ? elf_newscn(elf) : NULL;
	Elf_Data *data = section ? elf_newdata(section) : NULL;
	GElf_Word at = name ? 1 : 0;

	if (!data)
		return;
	while (name && strcmp(section_names + at + strlen(".debug_"), name) != 0)
		at += (GElf_Word)strlen(section_names + at) + 1;
	data->d_buf = (char *)from->d_buf + share.offset;
	data->d_size = from->d_size - (size_t)share.offset;
	if (share.size < data->d_size)
		data->d_size = (size_t)share.size;
	gelf_update_shdr(section, &(GElf_Shdr){ .sh_name = at,
						.sh_type = name ? SHT_PROGBITS : SHT_STRTAB,
						.sh_size = data->d_size });
}

/* Makes an ELF file in memory that has only its table of names so far. */
static Elf *start_view(Elf *model)
{
	Elf *elf = elf_clone(model, ELF_C_EMPTY);
	GElf_Ehdr header;

	if (!elf || !gelf_getehdr(model, &header) || !gelf_newehdr(elf, gelf_getclass(model))) {
		elf_end(elf);
		return NULL;
	}
	header.e_shstrndx = 1;
	gelf_update_ehdr(elf, &header);
	add_section(elf, NULL,
		    &(Elf_Data){ .d_buf = section_names, .d_size = sizeof(section_names) }, whole);
	return elf;
}

/* The attribute has one name in DWARF 5, and another in GNU's extension of DWARF 4. */
static Dwarf_Attribute *either(Dwarf_Die *entry, unsigned name, unsigned older_name,
			       Dwarf_Attribute *attribute)
{
	return dwarf_attr(entry, name, attribute) ? attribute :
						    dwarf_attr(entry, older_name, attribute);
}

static struct unit_share share_from(Dwarf_Attribute *base)
{
	struct unit_share share = whole;

	dwarf_formudata(base, &share.offset);
	return share;
}

static Dwarf *open_view(const struct split_units *units, struct split_unit *unit,
			const struct debug_file *file, const struct unit_share *shares)
{
	Elf *elf = unit->view.elf = start_view(file->elf);
	Dwarf_Attribute base;

	if (!elf)
		return NULL;
	for (size_t part = 0; part < PART_COUNT; part++)
		add_section(elf, parts[part].name, debug_file_section(file, parts[part].name),
			    shares ? shares[part] : whole);
	add_section(elf, "str.dwo", debug_file_section(file, "str.dwo"), whole);
	add_section(
		elf, "addr.dwo", debug_file_section(units->skeletons, "addr"),
		share_from(either(&unit->skeleton, DW_AT_addr_base, DW_AT_GNU_addr_base, &base)));
	add_section(elf, "ranges.dwo", debug_file_section(units->skeletons, "ranges"),
		    share_from(dwarf_attr(&unit->skeleton, DW_AT_GNU_ranges_base, &base)));
	return unit->view.dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
}

static bool open_joined(struct debug_file *file, const char *start, const char *middle,
			const char *end)
{
	AUTO(pointer) char *path = start && end ? concat(start, middle, end, NULL) : NULL;

	/* Only its sections matter.  libdw may take a package for a file without any. */
	if (path && (debug_file_open(file, path) || debug_file_section(file, "cu_index")))
		return true;
	debug_file_fini(file);
	return false;
}

static bool find_in_package(struct split_units *units, uint64_t id, struct unit_share *shares)
{
	const struct object *object = units->object;

	if (!units->has_sought_package) {
		AUTO(pointer) char *real_path = realpath(object->path, NULL);
		const char *paths[] = { object->path, real_path, object->dwarf_path };

		for (size_t i = 0; i < ARRAY_SIZE(paths) && !units->package.elf; i++)
			open_joined(&units->package, paths[i], "", ".dwp");
		units->has_sought_package = true;
	}

	Elf_Data *index = debug_file_section(&units->package, "cu_index");

	return index && package_index_find(index->d_buf, index->d_size, object->target.big_endian,
					   id, shares);
}

static bool open_dwo(const struct split_units *units, struct split_unit *unit)
{
	Dwarf_Attribute attribute;
	const char *name = dwarf_formstring(
		either(&unit->skeleton, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &attribute));
	const char *directory =
		dwarf_formstring(dwarf_attr(&unit->skeleton, DW_AT_comp_dir, &attribute));
	AUTO(pointer) char *beside = text_directory_of(units->object->dwarf_path);

	return name && (open_joined(&unit->file, *name == '/' ? "" : directory, "/", name) ||
			open_joined(&unit->file, beside, "", lbasename(name)));
}

static uint64_t id_of(Dwarf_CU *unit)
{
	uint64_t id = 0;

	dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
	return id;
}

bool split_units_find(struct split_units *units, Dwarf_Die *skeleton, Dwarf_Die *entry)
{
	struct split_unit unit = { .skeleton = *skeleton };
	struct unit_share shares[PART_COUNT] = { 0 };
	uint64_t id = id_of(skeleton->cu);
	Dwarf *dwarf = NULL;
	Dwarf_CU *split = NULL;
	Dwarf_Die first;

	if (find_in_package(units, id, shares))
		dwarf = open_view(units, &unit, &units->package, shares);
	else if (open_dwo(units, &unit))
		dwarf = open_view(units, &unit, &unit.file, NULL);
	ARRAY_PUSH(units->units) = unit;
	while (dwarf && !dwarf_get_units(dwarf, split, &split, NULL, NULL, &first, NULL))
		if (first.addr && id_of(split) == id) {
			counter_add(&units->positions, counter_key_of(split), units->units.length);
			*entry = first;
			return true;
		}
	return false;
}

Dwarf_Die *split_units_skeleton_of(struct split_units *units, const Dwarf_CU *unit)
{
	if (!units->positions.length || !counter_has(&units->positions, counter_key_of(unit)))
		return NULL;
	return &units->units.items[*counter_count(&units->positions, counter_key_of(unit)) - 1]
			.skeleton;
}

void split_units_fini(struct split_units *units)
{
	FOR_EACH (unit, units->units) {
		debug_file_fini(&unit->view);
		debug_file_fini(&unit->file);
	}
	free(units->units.items);
	debug_file_fini(&units->package);
	counter_fini(&units->positions);
}
