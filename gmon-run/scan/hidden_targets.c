/* SPDX-License-Identifier: MIT */
/*
 * Marks the targets that no instruction shows: pointers in data, jump tables, exception handlers.
 */
#include "common/elf/eh_frame.h"
#include "scan/steps.h"

static uint64_t word_at(const struct code_map *map, uint64_t address)
{
	uint64_t word;

	memcpy(&word, map->memory + address, sizeof(word));
	return word;
}

static void mark_words(struct code_map *map, const gmon_elf_section *section)
{
	if (section->sh_addr > map->memory_size ||
	    section->sh_size > map->memory_size - section->sh_addr)
		return;
	for (uint64_t at = 0; at + sizeof(at) <= section->sh_size; at += sizeof(at))
		if (marks_at(map, word_at(map, section->sh_addr + at)) & MARK_INSTRUCTION)
			mark(map, word_at(map, section->sh_addr + at), MARK_TARGET | MARK_CALLED);
}

/*
 * Relocations are also applied, as for a load at address 0, so that tables of labels can be read.
 */
static void mark_relocations(struct code_map *map, const gmon_elf_section *section)
{
	struct gmon_elf_symbols symbols = gmon_elf_symbols(map->file, SHT_DYNSYM);
	GMON_ELF_TABLE(relocations, Elf64_Rela, map->file, section);

	FOR_EACH (relocation, relocations) {
		size_t symbol = ELF64_R_SYM(relocation->r_info);
		uint64_t value = (symbol < symbols.length ? symbols.items[symbol].st_value : 0) +
				 (uint64_t)relocation->r_addend;

		mark(map, value, MARK_TARGET | MARK_CALLED);
		if (relocation->r_offset < map->memory_size &&
		    !code_map_has(map, relocation->r_offset) &&
		    !code_map_has(map, relocation->r_offset + sizeof(value) - 1))
			memcpy(map->memory + relocation->r_offset, &value, sizeof(value));
	}
}

/* Movable code has pointers only where it is relocated; packed relocations keep them in place. */
static void mark_pointers(struct code_map *map)
{
	const struct gmon_elf *file = map->file;
	bool is_fixed = file->header->e_type == ET_EXEC, is_packed = false;

	FOR_EACH (section, file->sections)
		is_packed |= starts_with(gmon_elf_section_name(file, section), ".relr");
	FOR_EACH (section, file->sections) {
		if (!(section->sh_flags & SHF_ALLOC) || (section->sh_flags & SHF_EXECINSTR))
			continue;
		if (section->sh_type == SHT_RELA)
			mark_relocations(map, section);
		else if (section->sh_type != SHT_NOBITS &&
			 (is_fixed || (is_packed && (section->sh_flags & SHF_WRITE))))
			mark_words(map, section);
	}
}

static int by_address(const void *left, const void *right)
{
	const struct table_use *a = left, *b = right;

	ORDER_BY(a->address, b->address);
	ORDER_BY(a->function, b->function);
	return 0;
}

/* The entries of a table are addresses, or distances from its start. */
enum entry_size { ADDRESSES = sizeof(uint64_t), DISTANCES = sizeof(int32_t) };

/*
 * A table's length is not known, so it is read for as long as it points into code.  It most
 * likely ends at the next address in use, but that may be an array's, less some offset.
 */
static void mark_table(struct code_map *map, const struct table_use *use, uint64_t likely_end,
		       enum entry_size size)
{
	struct function *function = &map->functions.items[use->function];
	bool is_own = false, has_start = false;

	for (uint64_t at = use->address; at < map->memory_size; at += size) {
		uint64_t word = word_at(map, at);
		uint64_t target = size == ADDRESSES ? word : use->address + (uint64_t)(int32_t)word;

		if (!(marks_at(map, target) & MARK_INSTRUCTION)) {
			if (at >= likely_end || !code_map_has(map, target))
				break;
			continue;
		}
		mark(map, target, MARK_TARGET);
		if (at >= likely_end)
			continue;
		if (size == DISTANCES)
			mark(map, target, MARK_INNER);
		has_start |= target == function->low;
		is_own |= function_has(function, target) && target != function->low;
	}
	/* A table of whole functions is for real calls. */
	if (has_start && (is_own || size == DISTANCES))
		mark(map, function->low, MARK_LOOP);
	function->table_count += is_own;
}

/* A function without an indirect jump may use a table too, as its cold part may have the jump. */
static void mark_tables(struct code_map *map)
{
	const struct table_use *uses = map->table_uses.items;
	size_t count = map->table_uses.length, next = 0;

	ARRAY_SORT(map->table_uses, by_address);
	for (size_t i = 0; i < count; i++) {
		if (i && !by_address(&uses[i], &uses[i - 1]))
			continue;
		while (next < count && uses[next].address <= uses[i].address)
			next++;

		uint64_t likely_end = next < count ? uses[next].address : map->memory_size;

		mark_table(map, &uses[i], likely_end, ADDRESSES);
		mark_table(map, &uses[i], likely_end, DISTANCES);
	}
}

/* Reads the table as the Itanium C++ ABI's personality routines do.  Fails if it is unusual. */
static bool mark_handlers_of(struct code_map *map, const struct gmon_cfi_entry *entry)
{
	enum { OMITTED = 0xff };
	struct gmon_cfi_bytes bytes = gmon_cfi_read(&map->image, entry->handlers,
						    map->memory_size - entry->handlers);

	if (gmon_cfi_fixed(&bytes, 1) != OMITTED)
		return false;
	if (gmon_cfi_fixed(&bytes, 1) != OMITTED)
		gmon_cfi_unsigned(&bytes);

	uint64_t encoding = gmon_cfi_fixed(&bytes, 1);
	struct gmon_cfi_bytes sites = gmon_cfi_block(&bytes, gmon_cfi_unsigned(&bytes));

	while (sites.at < sites.end && !sites.failed) {
		gmon_cfi_encoded(&sites, encoding);
		gmon_cfi_encoded(&sites, encoding);

		uint64_t pad = gmon_cfi_encoded(&sites, encoding);

		if (pad)
			mark(map, entry->start + pad, MARK_TARGET | MARK_INNER);
		gmon_cfi_unsigned(&sites);
	}
	return !sites.failed;
}

static void mark_handlers(struct code_map *map)
{
	for (size_t i = 0, count = gmon_cfi_entry_count(&map->image); i < count; i++) {
		struct gmon_cfi_entry entry;

		if (!gmon_cfi_entry_at(&entry, &map->image, i) || !entry.handlers ||
		    mark_handlers_of(map, &entry))
			continue;

		struct function *function = code_map_function_at(map, entry.start);

		if (function)
			function->is_decoded = false;
	}
}

void scan_hidden_targets(struct code_map *map)
{
	mark(map, map->file->header->e_entry, MARK_TARGET);
	mark_pointers(map);
	mark_tables(map);
	mark_handlers(map);
}
