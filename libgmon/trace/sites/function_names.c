/* SPDX-License-Identifier: MIT */
#include "trace/sites/function_names.h"

#include "arch.h"
#include "os/arena.h"
#include "os/file.h"
#include "os/own_image.h"

struct gmon_symbols {
	struct gmon_elf_symbols symbols;
	uint32_t *index; /* open-addressed by address: positions in symbols, of which 0 is none */
	size_t index_size;
};

/* A file, as a memory whose addresses are its offsets. */
struct file {
	struct gmon_memory memory;
	int fd;
	uint64_t size;
};

/* It copies, and does not map, since a rebuild may truncate the file. */
static const void *read_part(const struct gmon_memory *memory, uintptr_t offset, size_t size)
{
	const struct file *file = (const struct file *)memory;
	void *part = size && size <= file->size ? gmon_arena_new(size) : NULL;

	return part && gmon_file_read_at(file->fd, offset, part, size) ? part : NULL;
}

static bool is_function(const gmon_elf_symbol *symbol)
{
	return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

static size_t home_of(const struct gmon_symbols *table, uintptr_t address)
{
	return (size_t)gmon_mix(address) % table->index_size;
}

static void fill_index(struct gmon_symbols *table)
{
	table->index_size = 2 * table->symbols.length;
	table->index = gmon_arena_new(table->index_size * sizeof(*table->index));
	for (uint32_t i = 1; table->index && i < table->symbols.length; i++) {
		const gmon_elf_symbol *symbol = &table->symbols.items[i];

		if (!is_function(symbol) || symbol->st_name >= table->symbols.names.size)
			continue;

		size_t at = home_of(table, gmon_code_address(symbol->st_value));

		while (table->index[at])
			at = (at + 1) % table->index_size;
		table->index[at] = i;
	}
}

static void read_table(struct gmon_symbols *table, struct file file)
{
	struct gmon_elf elf = gmon_elf_of_file(&file.memory, 0);
	bool is_stripped = !gmon_elf_section_of_type(&elf, SHT_SYMTAB);

	table->symbols = gmon_elf_symbols(&elf, is_stripped ? SHT_DYNSYM : SHT_SYMTAB);
	if (table->symbols.length)
		fill_index(table);
}

static struct gmon_symbols *load(const char *path)
{
	struct gmon_symbols *table = gmon_arena_new(sizeof(*table));
	int fd = gmon_file_open_to_read(path);
	struct gmon_file_status status;

	if (fd < 0)
		return table;
	if (table && gmon_file_status(fd, &status))
		read_table(table, (struct file){ { read_part }, fd, status.size });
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
		const gmon_elf_symbol *symbol = &table->symbols.items[table->index[at]];

		if (gmon_code_address(symbol->st_value) == address && !number--)
			return gmon_elf_symbol_name(&table->symbols, symbol);
	}
	return NULL;
}

/* 0 if no segment has the address. */
static uintptr_t find_in_memory(const struct gmon_elf *elf, uintptr_t address)
{
	for (size_t i = 0; i < elf->segments.length; i++) {
		const gmon_elf_segment *segment = &elf->segments.items[i];

		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return elf->start + segment->p_offset + address - segment->p_vaddr;
	}
	return 0;
}

/*
 * The kernel maps the whole file, its section headers included.  QEMU relocates the segments
 * and the dynamic symbols, but no others.
 */
uintptr_t gmon_symbols_in_vdso(uintptr_t start, const char *name)
{
	struct gmon_elf elf = gmon_elf_of_file(&gmon_own_memory, start);
	struct gmon_elf_symbols symbols = gmon_elf_symbols(&elf, SHT_DYNSYM);

	for (size_t i = 0; i < symbols.length; i++) {
		const gmon_elf_symbol *symbol = &symbols.items[i];

		if (is_function(symbol) && !strcmp(gmon_elf_symbol_name(&symbols, symbol), name))
			return find_in_memory(&elf, symbol->st_value);
	}
	return 0;
}
