/* SPDX-License-Identifier: MIT */
#include "trace/sites/function_names.h"

#include "arch.h"
#include "common/elf/elf.h"
#include "os/arena.h"
#include "os/file.h"
#include "os/loader.h"
#include "record/module_file.h"

struct gmon_function_names {
	struct gmon_elf_symbols symbols;
	uint32_t *index; /* a hash table of positions in symbols, by address; 0 is an empty slot */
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

static size_t home_of(const struct gmon_function_names *table, uintptr_t address)
{
	return (size_t)gmon_mix(address) % table->index_size;
}

static void fill_index(struct gmon_function_names *table)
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

static void read_table(struct gmon_function_names *table, struct file file)
{
	struct gmon_elf elf = gmon_elf_of_file(&file.memory, 0);
	bool is_stripped = !gmon_elf_section_of_type(&elf, SHT_SYMTAB);

	table->symbols = gmon_elf_symbols(&elf, is_stripped ? SHT_DYNSYM : SHT_SYMTAB);
	if (table->symbols.length)
		fill_index(table);
}

static struct gmon_function_names *load(const char *path)
{
	struct gmon_function_names *table = gmon_arena_new(sizeof(*table));
	int fd = gmon_file_open_to_read(path);
	struct gmon_file_status status;

	if (fd < 0)
		return table;
	if (table && gmon_file_status(fd, &status))
		read_table(table, (struct file){ { read_part }, fd, status.size });
	gmon_file_close(fd);
	return table;
}

/* A memfd can be opened only through its descriptor. */
static const char *path_of(const struct gmon_module *module)
{
	if (gmon_loader_place(module->loader_name) == GMON_PLACE_DESCRIPTOR)
		return gmon_module_file_describe(&module->image, module->loader_name)
			->readable_path;
	return (const char *)(module->chunk + 1);
}

const char *gmon_function_name(struct gmon_module *module, uintptr_t function, unsigned number)
{
	if (!module->function_names)
		module->function_names = load(path_of(module));

	const struct gmon_function_names *table = module->function_names;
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
