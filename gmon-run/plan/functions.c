/* SPDX-License-Identifier: MIT */
/* Finds the functions, from the symbols and from the unwind table. */
#include "common/elf/eh_frame.h"
#include "plan/survey.h"

/* Not the linker's stubs, nor _init and _fini, which are pieced together. */
static const gmon_elf_section *section_of_functions(const struct survey *survey, uint64_t address)
{
	FOR_EACH (section, survey->file->sections) {
		if (!(section->sh_flags & SHF_EXECINSTR) ||
		    address - section->sh_addr >= section->sh_size)
			continue;

		const char *name = gmon_elf_section_name(survey->file, section);
		const struct code_segment *segment = survey_segment_at(survey, address);

		if (strstr(name, "plt") || !strcmp(name, ".init") || !strcmp(name, ".fini"))
			return NULL;
		return segment && section->sh_addr + section->sh_size <= segment->high ? section :
											 NULL;
	}
	return NULL;
}

/* One of size 0 is given the rest of its section, until the next one cuts it short. */
static void add(struct survey *survey, uint64_t address, uint64_t size, const char *name,
		bool is_resolver)
{
	const gmon_elf_section *section = section_of_functions(survey, address);

	if (section && size <= section->sh_addr + section->sh_size - address)
		ARRAY_PUSH(survey->functions) = (struct function){
			.low = (uint32_t)address,
			.high = (uint32_t)(size ? address + size :
						  section->sh_addr + section->sh_size),
			.name = name,
			.has_size = size > 0,
			.is_resolver = is_resolver,
		};
}

static void add_symbols(struct survey *survey, uint32_t type)
{
	struct gmon_elf_symbols symbols = gmon_elf_symbols(survey->file, type);

	FOR_EACH (symbol, symbols) {
		int kind = ELF64_ST_TYPE(symbol->st_info);
		const char *name = gmon_elf_symbol_name(&symbols, symbol);

		if (symbol->st_shndx == SHN_UNDEF || kind == STT_TLS)
			continue;
		mark(survey, symbol->st_value,
		     MARK_TARGET | (type == SHT_DYNSYM ? MARK_CALLED : 0));
		if (kind == STT_FUNC || kind == STT_GNU_IFUNC)
			add(survey, symbol->st_value, symbol->st_size, name, kind == STT_GNU_IFUNC);
		survey->has_v8_builtins |= starts_with(name, "v8_Default_embedded_blob_");
	}
}

static void add_unwind_entries(struct survey *survey)
{
	for (size_t i = 0, count = gmon_cfi_entry_count(&survey->image); i < count; i++) {
		struct gmon_cfi_entry entry;

		if (gmon_cfi_entry_at(&entry, &survey->image, i) && entry.size)
			add(survey, entry.start, entry.size, NULL, false);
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

/* One that starts inside another is only a second way into that. */
static void merge(struct survey *survey, const struct rules *rules)
{
	struct function *last = NULL;

	ARRAY_SORT(survey->functions, by_address);
	FOR_EACH (function, survey->functions) {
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
		rules_match_function(rules, function->name, &last->rule);
	}
	survey->functions.length = last ? (size_t)(last + 1 - survey->functions.items) : 0;
}

void survey_find_functions(struct survey *survey, const struct rules *rules)
{
	add_symbols(survey, SHT_SYMTAB);
	add_symbols(survey, SHT_DYNSYM);
	add_unwind_entries(survey);
	merge(survey, rules);
	FOR_EACH (function, survey->functions)
		mark(survey, function->low, MARK_TARGET);
}
