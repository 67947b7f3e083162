/* SPDX-License-Identifier: MIT */
#include "trace/sites/function_names.h"

#include <link.h>

#include "arch.h"
#include "os/arena.h"
#include "os/file.h"

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

struct gmon_symbols {
	const elf_symbol *symbols;
	const char *names;
	size_t names_size;
	uint32_t *index; /* open-addressed by address: positions in symbols, of which 0 is none */
	size_t index_size;
};

struct file {
	int fd;
	uint64_t size;
};

/* Not mapped, since a rebuild may truncate the file.  A NUL follows. */
static void *read_part(struct file file, uint64_t offset, uint64_t size)
{
	char *part = size && size <= file.size ? gmon_arena_new((size_t)size + 1) : NULL;

	return part && gmon_file_read_at(file.fd, offset, part, (size_t)size) ? part : NULL;
}

static const elf_section *find_table(const elf_header *header, const elf_section *sections,
				     unsigned type)
{
	for (size_t i = 0; i < header->e_shnum; i++)
		if (sections[i].sh_type == type && sections[i].sh_link < header->e_shnum)
			return &sections[i];
	return NULL;
}

static bool is_function(const elf_symbol *symbol)
{
	return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

static size_t home_of(const struct gmon_symbols *table, uintptr_t address)
{
	return (size_t)gmon_mix(address) % table->index_size;
}

static void fill_index(struct gmon_symbols *table, size_t count)
{
	table->index_size = 2 * count;
	table->index = gmon_arena_new(table->index_size * sizeof(*table->index));
	for (uint32_t i = 1; table->index && i < count; i++) {
		if (!is_function(&table->symbols[i]) ||
		    table->symbols[i].st_name >= table->names_size)
			continue;

		size_t at = home_of(table, gmon_code_address(table->symbols[i].st_value));

		while (table->index[at])
			at = (at + 1) % table->index_size;
		table->index[at] = i;
	}
}

static void read_table(struct gmon_symbols *table, struct file file)
{
	const elf_header *header = read_part(file, 0, sizeof(*header));
	const elf_section *sections = header ? read_part(file, header->e_shoff,
							 header->e_shnum * sizeof(*sections)) :
					       NULL;
	const elf_section *section = sections ? find_table(header, sections, SHT_SYMTAB) : NULL;

	if (sections && !section)
		section = find_table(header, sections, SHT_DYNSYM);
	if (!section || section->sh_size < sizeof(elf_symbol))
		return;
	table->symbols = read_part(file, section->sh_offset, section->sh_size);
	table->names_size = sections[section->sh_link].sh_size;
	table->names = read_part(file, sections[section->sh_link].sh_offset, table->names_size);
	if (table->symbols && table->names)
		fill_index(table, section->sh_size / sizeof(elf_symbol));
}

static struct gmon_symbols *load(const char *path)
{
	struct gmon_symbols *table = gmon_arena_new(sizeof(*table));
	int fd = gmon_file_open_to_read(path);
	struct gmon_file_status status;

	if (fd < 0)
		return table;
	if (table && gmon_file_status(fd, &status))
		read_table(table, (struct file){ fd, status.size });
	gmon_file_close(fd);
	return table;
}

const char *gmon_symbols_name(struct gmon_module *module, uintptr_t function, unsigned number)
{
	if (!module->symbols)
		module->symbols = load((const char *)(module->chunk + 1));

	const struct gmon_symbols *table = module->symbols;
	uintptr_t address = function - module->image.bias;

	if (!table || !table->index)
		return NULL;
	for (size_t at = home_of(table, address); table->index[at];
	     at = (at + 1) % table->index_size) {
		const elf_symbol *symbol = &table->symbols[table->index[at]];

		if (gmon_code_address(symbol->st_value) == address && !number--)
			return table->names + symbol->st_name;
	}
	return NULL;
}

/* 0 if no segment has the address. */
static uintptr_t find_in_memory(const elf_header *header, uintptr_t address)
{
	const elf_segment *segments = (const void *)((uintptr_t)header + header->e_phoff);

	for (size_t i = 0; i < header->e_phnum; i++)
		if (segments[i].p_type == PT_LOAD &&
		    address - segments[i].p_vaddr < segments[i].p_filesz)
			return (uintptr_t)header + segments[i].p_offset + address -
			       segments[i].p_vaddr;
	return 0;
}

/*
 * The kernel maps the whole file, its section headers included.  QEMU relocates the segments
 * and the dynamic symbols, but no others.
 */
uintptr_t gmon_symbols_in_vdso(uintptr_t start, const char *name)
{
	if (!start)
		return 0;

	const elf_header *header = (const void *)start;
	const elf_section *sections = (const void *)(start + header->e_shoff);
	const elf_section *table = find_table(header, sections, SHT_DYNSYM);

	for (size_t i = 0; table && i < table->sh_size / sizeof(elf_symbol); i++) {
		const elf_symbol *symbol = (const elf_symbol *)(start + table->sh_offset) + i;
		const char *names = (const char *)(start + sections[table->sh_link].sh_offset);

		if (is_function(symbol) && !strcmp(names + symbol->st_name, name))
			return find_in_memory(header, symbol->st_value);
	}
	return 0;
}
