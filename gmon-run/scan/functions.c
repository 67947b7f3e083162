/* SPDX-License-Identifier: MIT */
/* Finds the functions, from the symbols and from the unwind table. */
#include "common/elf/eh_frame.h"
#include "scan/steps.h"

/*
 * The section of ordinary code that has the address, or NULL.  The linker's stubs do not count, nor
 * do _init and _fini, which are pieced together from several objects.
 */
static const gmon_elf_section *section_of_functions(const struct code_map *map, uint64_t address)
{
	FOR_EACH (section, map->file->sections) {
		if (!(section->sh_flags & SHF_EXECINSTR) ||
		    address - section->sh_addr >= section->sh_size)
			continue;

		const char *name = gmon_elf_section_name(map->file, section);
		const struct code_segment *segment = code_map_segment_at(map, address);

		if (strstr(name, "plt") || !strcmp(name, ".init") || !strcmp(name, ".fini"))
			return NULL;
		return segment && section->sh_addr + section->sh_size <= segment->high ? section :
											 NULL;
	}
	return NULL;
}

/* A function of size 0 gets the rest of its section, until merge cuts it short at the next. */
static void add(struct code_map *map, uint64_t address, uint64_t size, const char *name,
		bool is_resolver)
{
	const gmon_elf_section *section = section_of_functions(map, address);

	if (section && size <= section->sh_addr + section->sh_size - address)
		ARRAY_PUSH(map->functions) = (struct function){
			.low = (uint32_t)address,
			.high = (uint32_t)(size ? address + size :
						  section->sh_addr + section->sh_size),
			.name = name,
			.has_size = size > 0,
			.is_resolver = is_resolver,
		};
}

static void add_symbols(struct code_map *map, uint32_t type)
{
	struct gmon_elf_symbols symbols = gmon_elf_symbols(map->file, type);

	FOR_EACH (symbol, symbols) {
		int kind = ELF64_ST_TYPE(symbol->st_info);
		const char *name = gmon_elf_symbol_name(&symbols, symbol);

		if (symbol->st_shndx == SHN_UNDEF || kind == STT_TLS)
			continue;
		mark(map, symbol->st_value, MARK_TARGET | (type == SHT_DYNSYM ? MARK_CALLED : 0));
		if (kind == STT_FUNC || kind == STT_GNU_IFUNC)
			add(map, symbol->st_value, symbol->st_size, name, kind == STT_GNU_IFUNC);
		map->has_v8_builtins |= starts_with(name, "v8_Default_embedded_blob_");
	}
}

static void add_unwind_entries(struct code_map *map)
{
	for (size_t i = 0, count = gmon_cfi_entry_count(&map->image); i < count; i++) {
		struct gmon_cfi_entry entry;

		if (gmon_cfi_entry_at(&entry, &map->image, i) && entry.size)
			add(map, entry.start, entry.size, NULL, false);
	}
}

static int by_address(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	ORDER_BY(a->low, b->low);
	ORDER_BY(b->has_size, a->has_size);
	ORDER_BY(b->high, a->high);
	return strcmp(b->name ? b->name : "", a->name ? a->name : "");
}

/* Sorts the functions, and joins those that overlap: the later is a second entry of the earlier. */
static void merge(struct code_map *map, const struct patch_rules *rules)
{
	struct function *last = NULL;

	ARRAY_SORT(map->functions, by_address);
	FOR_EACH (function, map->functions) {
		if (last && !last->has_size && function->low > last->low &&
		    function->low < last->high)
			last->high = function->low;
		if (!last || function->low >= last->high) {
			last = last ? last + 1 : function;
			*last = *function;
		} else if (function->high > last->high && function->has_size) {
			last->high = function->high;
		}
		if (function->low != last->low || !function->name)
			continue;
		last->name = last->name ? last->name : function->name;
		last->is_resolver |= function->is_resolver;
		patch_rules_match_function(rules, function->name, &last->rule);
	}
	map->functions.length = last ? (size_t)(last + 1 - map->functions.items) : 0;
}

void scan_functions(struct code_map *map, const struct patch_rules *rules)
{
	add_symbols(map, SHT_SYMTAB);
	add_symbols(map, SHT_DYNSYM);
	add_unwind_entries(map);
	merge(map, rules);
	FOR_EACH (function, map->functions)
		mark(map, function->low, MARK_TARGET);
}
