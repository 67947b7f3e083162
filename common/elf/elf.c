/* SPDX-License-Identifier: MIT */
#include "common/elf/elf.h"

#include <string.h>

enum {
	OWN_CLASS = sizeof(uintptr_t) == sizeof(uint64_t) ? ELFCLASS64 : ELFCLASS32,
	OWN_BYTE_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB,
};

const void *gmon_elf_bytes(const struct gmon_elf *elf, uint64_t offset, uint64_t size)
{
	uint64_t room = UINTPTR_MAX - elf->start;

	if (offset > room || size > room - offset)
		return NULL;
	return gmon_memory_read(elf->memory, elf->start + (uintptr_t)offset, (size_t)size);
}

const void *gmon_elf_items(const struct gmon_elf *elf, const gmon_elf_section *section,
			   size_t item_size, size_t *length)
{
	const void *items = section ? gmon_elf_bytes(elf, section->sh_offset, section->sh_size) :
				      NULL;

	*length = items ? (size_t)section->sh_size / item_size : 0;
	return items;
}

/* Drops whatever follows the last NUL, so that every string in the table ends within it. */
static struct gmon_elf_strings read_strings(const struct gmon_elf *elf, uint64_t offset,
					    uint64_t size)
{
	struct gmon_elf_strings strings = { gmon_elf_bytes(elf, offset, size), 0 };

	if (strings.text)
		strings.size = (size_t)size;
	while (strings.size && strings.text[strings.size - 1])
		strings.size--;
	return strings;
}

static struct gmon_elf_strings strings_of_section(const struct gmon_elf *elf, size_t index)
{
	if (index >= elf->sections.length)
		return (struct gmon_elf_strings){ 0 };
	return read_strings(elf, elf->sections.items[index].sh_offset,
			    elf->sections.items[index].sh_size);
}

static const char *string_at(struct gmon_elf_strings strings, uint64_t offset)
{
	return offset < strings.size ? strings.text + offset : "";
}

struct gmon_elf gmon_elf_of_module(const struct gmon_memory *memory, uintptr_t start)
{
	struct gmon_elf elf = { .memory = memory, .start = start };
	const gmon_elf_header *header = gmon_elf_bytes(&elf, 0, sizeof(*header));

	if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
	    header->e_ident[EI_CLASS] != OWN_CLASS || header->e_ident[EI_DATA] != OWN_BYTE_ORDER)
		return elf;
	elf.header = header;
	elf.segments.items = gmon_elf_bytes(&elf, header->e_phoff,
					    header->e_phnum * sizeof(gmon_elf_segment));
	elf.segments.length = elf.segments.items ? header->e_phnum : 0;
	return elf;
}

struct gmon_elf gmon_elf_of_file(const struct gmon_memory *memory, uintptr_t start)
{
	struct gmon_elf elf = gmon_elf_of_module(memory, start);
	const gmon_elf_header *header = elf.header;

	if (!header)
		return elf;
	elf.sections.items = gmon_elf_bytes(&elf, header->e_shoff,
					    header->e_shnum * sizeof(gmon_elf_section));
	elf.sections.length = elf.sections.items ? header->e_shnum : 0;
	elf.section_names = strings_of_section(&elf, header->e_shstrndx);
	return elf;
}

const gmon_elf_segment *gmon_elf_segment_of_type(const struct gmon_elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->segments.length; i++)
		if (elf->segments.items[i].p_type == type)
			return &elf->segments.items[i];
	return NULL;
}

const gmon_elf_section *gmon_elf_section_of_type(const struct gmon_elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->sections.length; i++)
		if (elf->sections.items[i].sh_type == type)
			return &elf->sections.items[i];
	return NULL;
}

const char *gmon_elf_section_name(const struct gmon_elf *elf, const gmon_elf_section *section)
{
	return string_at(elf->section_names, section->sh_name);
}

struct gmon_elf_symbols gmon_elf_symbols(const struct gmon_elf *elf, uint32_t type)
{
	const gmon_elf_section *section = gmon_elf_section_of_type(elf, type);
	struct gmon_elf_symbols symbols = { 0 };

	if (section) {
		symbols.items = gmon_elf_items(elf, section, sizeof(*symbols.items),
					       &symbols.length);
		symbols.names = strings_of_section(elf, section->sh_link);
	}
	return symbols;
}

const char *gmon_elf_symbol_name(const struct gmon_elf_symbols *symbols,
				 const gmon_elf_symbol *symbol)
{
	return string_at(symbols->names, symbol->st_name);
}

const char *gmon_elf_interpreter(const struct gmon_elf *elf)
{
	const gmon_elf_segment *segment = gmon_elf_segment_of_type(elf, PT_INTERP);

	if (!segment)
		return NULL;

	struct gmon_elf_strings path = read_strings(elf, segment->p_offset, segment->p_filesz);

	return path.size ? path.text : NULL;
}

const char *gmon_elf_dynamic_name(const struct gmon_elf *elf, int tag, const char *prefix)
{
	const gmon_elf_section *section = gmon_elf_section_of_type(elf, SHT_DYNAMIC);
	GMON_ELF_TABLE(entries, ElfW(Dyn), elf, section);

	for (size_t i = 0; i < entries.length; i++) {
		if (entries.items[i].d_tag != tag)
			continue;

		const char *name = string_at(strings_of_section(elf, section->sh_link),
					     entries.items[i].d_un.d_val);

		if (!strncmp(name, prefix, strlen(prefix)))
			return name;
	}
	return NULL;
}
