/* SPDX-License-Identifier: MIT */
#include "os/module_symbols.h"

#include <string.h>

#include "arch.h"
#include "common/elf/elf.h"
#include "os/file.h"
#include "os/linux/raw_file.h"
#include "os/memory.h"

/* The header, two tables of headers and their names, the build id, the symbols and their names. */
enum { MOST_PARTS = 7, ROOM_FOR_HEADERS = 64 * 1024 };

/* A file, as a memory whose addresses are its offsets. */
struct file {
	struct gmon_memory memory;
	int fd;
	size_t most_bytes;
};

static struct part {
	void *pages;
	size_t size;
} parts[MOST_PARTS];
static size_t part_count;

/* It copies, and does not map, since the file may be truncated meanwhile. */
static const void *read_part(const struct gmon_memory *memory, uintptr_t offset, size_t size)
{
	const struct file *file = (const struct file *)memory;
	void *pages = size && size <= file->most_bytes && part_count < MOST_PARTS ?
			      gmon_pages_map(size) :
			      NULL;

	if (!pages)
		return NULL;
	parts[part_count++] = (struct part){ pages, size };
	return gmon_file_read_at(file->fd, offset, pages, size) ? pages : NULL;
}

/* In a full table, a function without a size may reach to the end of its section. */
static uint64_t size_of(const gmon_elf_symbol *symbol, const struct gmon_elf *full)
{
	if (symbol->st_size || !full || symbol->st_shndx >= full->sections.length)
		return symbol->st_size;

	const gmon_elf_section *section = &full->sections.items[symbol->st_shndx];
	uint64_t offset = gmon_code_address(symbol->st_value) - section->sh_addr;

	return offset < section->sh_size ? section->sh_size - offset : 0;
}

/* The file is NULL if the symbols are only the exported ones. */
static void visit_functions(struct gmon_elf_symbols symbols, const struct gmon_elf *full,
			    gmon_symbol_visitor *visit)
{
	for (size_t i = 0; i < symbols.length; i++) {
		const gmon_elf_symbol *symbol = &symbols.items[i];

		if (ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
		    size_of(symbol, full))
			visit(&(struct gmon_module_symbol){
				gmon_elf_symbol_name(&symbols, symbol),
				gmon_code_address(symbol->st_value),
				size_of(symbol, full),
				ELF32_ST_BIND(symbol->st_info) != STB_LOCAL,
			});
	}
}

static bool are_equal(const void *left, const void *right, size_t size)
{
	return left && right && !memcmp(left, right, size);
}

static bool is_loaded_file(const struct gmon_elf *elf, const struct gmon_image *image)
{
	struct gmon_elf loaded = gmon_elf_of_module(image->memory, image->code.low);
	size_t id_size = image->build_id_size;
	uintptr_t id_offset = (uintptr_t)image->build_id - image->code.low;

	return are_equal(elf->header, loaded.header, sizeof(*elf->header)) &&
	       are_equal(elf->segments.items, loaded.segments.items,
			 loaded.segments.length * sizeof(gmon_elf_segment)) &&
	       (!id_size ||
		are_equal(gmon_elf_bytes(elf, id_offset, id_size), image->build_id, id_size));
}

static enum gmon_symbols_result visit_file(const struct gmon_image *image, int fd,
					   size_t most_bytes, gmon_symbol_visitor *visit)
{
	struct file file = { { read_part }, fd, most_bytes + ROOM_FOR_HEADERS };
	struct gmon_elf elf = gmon_elf_of_file(&file.memory, 0);
	const gmon_elf_section *table = gmon_elf_section_of_type(&elf, SHT_SYMTAB);

	if (!table)
		table = gmon_elf_section_of_type(&elf, SHT_DYNSYM);
	if (!table || table->sh_link >= elf.sections.length || !is_loaded_file(&elf, image))
		return GMON_SYMBOLS_UNREADABLE;
	if (table->sh_size > most_bytes ||
	    elf.sections.items[table->sh_link].sh_size > most_bytes - table->sh_size)
		return GMON_SYMBOLS_NOT_READ;
	visit_functions(gmon_elf_symbols(&elf, table->sh_type),
			table->sh_type == SHT_SYMTAB ? &elf : NULL, visit);
	return GMON_SYMBOLS_VISITED;
}

/* Closing any descriptor of a file releases the process's locks on it, so then ours stays open. */
static void close_unless_locked(int fd)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };

	if (gmon_file_control(fd, F_OFD_GETLK, (long)&lock) || lock.l_type == F_UNLCK ||
	    lock.l_pid != GMON_SYSCALL(getpid, 0, 0, 0, 0))
		gmon_file_close(fd);
}

enum gmon_symbols_result gmon_symbols_of_file(const struct gmon_image *image, const char *path,
					      size_t most_bytes, gmon_symbol_visitor *visit)
{
	struct gmon_file_status status;
	int fd = gmon_path_status(path, true, &status) && status.kind == GMON_FILE_REGULAR ?
			 gmon_file_open_to_read(path) :
			 -1;

	if (fd < 0)
		return GMON_SYMBOLS_UNREADABLE;
	part_count = 0;

	enum gmon_symbols_result result = visit_file(image, fd, most_bytes, visit);

	for (size_t i = 0; i < part_count; i++)
		gmon_pages_unmap(parts[i].pages, parts[i].size);
	close_unless_locked(fd);
	return result;
}

/* Returns 0 if the dynamic section has no such entry. */
static uintptr_t dynamic_value(const struct gmon_image *image, int tag)
{
	const ElfW(Dyn) *entry = NULL;

	for (uintptr_t at = image->dynamic;
	     at && (entry = gmon_memory_read(image->memory, at, sizeof(*entry))) && entry->d_tag;
	     at += sizeof(*entry))
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

/* glibc relocates these entries on most CPUs, and musl does not. */
static uintptr_t dynamic_address(const struct gmon_image *image, int tag)
{
	uintptr_t value = dynamic_value(image, tag);

	return !value || gmon_range_has(image->code, value) ? value : value + image->bias;
}

static const uint32_t *read_words(const struct gmon_image *image, uintptr_t address, size_t count)
{
	return address && count <= SIZE_MAX / sizeof(uint32_t) ?
		       gmon_memory_read(image->memory, address, count * sizeof(uint32_t)) :
		       NULL;
}

/* A GNU hash table has no count, but the last symbol ends the chain that starts latest. */
static size_t count_by_gnu_hash(const struct gmon_image *image, uintptr_t table)
{
	enum { BUCKET_COUNT, FIRST_HASHED, FILTER_WORDS, HEADER_WORDS = 4, ENDS_CHAIN = 1 };
	const uint32_t *header = read_words(image, table, HEADER_WORDS);

	if (!header)
		return 0;

	uintptr_t buckets_start = (uintptr_t)(header + HEADER_WORDS) +
				  header[FILTER_WORDS] * sizeof(uintptr_t);
	const uint32_t *buckets = read_words(image, buckets_start, header[BUCKET_COUNT]);
	size_t last = 0;

	for (size_t i = 0; buckets && i < header[BUCKET_COUNT]; i++)
		if (buckets[i] > last)
			last = buckets[i];
	for (; last && last >= header[FIRST_HASHED]; last++) {
		size_t position = header[BUCKET_COUNT] + last - header[FIRST_HASHED];
		const uint32_t *hash = read_words(image, buckets_start + position * sizeof(*hash),
						  1);

		if (!hash || (*hash & ENDS_CHAIN))
			return hash ? last + 1 : 0;
	}
	return 0;
}

void gmon_symbols_in_memory(const struct gmon_image *image, size_t most_bytes,
			    gmon_symbol_visitor *visit)
{
	/* The second word of the older kind of hash table is the number of symbols. */
	const uint32_t *hash = read_words(image, dynamic_address(image, DT_HASH), 2);
	struct gmon_elf_symbols symbols = {
		.length = hash ? hash[1] :
				 count_by_gnu_hash(image, dynamic_address(image, DT_GNU_HASH)),
		.names.size = dynamic_value(image, DT_STRSZ),
	};

	if (!symbols.names.size || symbols.names.size > most_bytes ||
	    symbols.length > (most_bytes - symbols.names.size) / sizeof(*symbols.items))
		return;
	symbols.items = gmon_memory_read(image->memory, dynamic_address(image, DT_SYMTAB),
					 symbols.length * sizeof(*symbols.items));
	symbols.names.text = gmon_memory_read(image->memory, dynamic_address(image, DT_STRTAB),
					      symbols.names.size);
	if (symbols.items && symbols.names.text && !symbols.names.text[symbols.names.size - 1])
		visit_functions(symbols, NULL, visit);
}
