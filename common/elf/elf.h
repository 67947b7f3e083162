/* SPDX-License-Identifier: MIT */
/*
 * A view of an ELF file, or of a module that is loaded, with this machine's word size and byte
 * order.  Every part is read through a struct gmon_memory, so any bytes are safe to look at.  A
 * table that cannot be read whole is empty.  It allocates nothing, and is signal-safe.
 */
#ifndef GMON_ELF_ELF_H
#define GMON_ELF_ELF_H

#include <link.h>
#include <stdbool.h>

#include "common/memory.h"

typedef ElfW(Ehdr) gmon_elf_header;
typedef ElfW(Phdr) gmon_elf_segment;
typedef ElfW(Shdr) gmon_elf_section;
typedef ElfW(Sym) gmon_elf_symbol;

struct gmon_elf_segments {
	const gmon_elf_segment *items;
	size_t length;
};

/* A table of strings.  Unless it is empty, its last byte is a NUL. */
struct gmon_elf_strings {
	const char *text;
	size_t size;
};

struct gmon_elf_symbols {
	const gmon_elf_symbol *items;
	size_t length;
	struct gmon_elf_strings names;
};

struct gmon_elf {
	const struct gmon_memory *memory;
	uintptr_t start; /* the address of the header, from which offsets count */
	const gmon_elf_header *header; /* NULL if there is no ELF header of this machine's kind */
	struct gmon_elf_segments segments;
	struct {
		const gmon_elf_section *items;
		size_t length;
	} sections;
	struct gmon_elf_strings section_names;
};

struct gmon_elf gmon_elf_of_file(const struct gmon_memory *memory, uintptr_t start);

/* The same without sections, which the loader does not map. */
struct gmon_elf gmon_elf_of_module(const struct gmon_memory *memory, uintptr_t start);

/* These return NULL if the file does not have what is asked for. */
const void *gmon_elf_bytes(const struct gmon_elf *elf, uint64_t offset, uint64_t size);
const gmon_elf_segment *gmon_elf_segment_of_type(const struct gmon_elf *elf, uint32_t type);
const gmon_elf_section *gmon_elf_section_of_type(const struct gmon_elf *elf, uint32_t type);
const char *gmon_elf_interpreter(const struct gmon_elf *elf);

/* The first name in the dynamic section that has this tag and starts with the prefix, or NULL. */
const char *gmon_elf_dynamic_name(const struct gmon_elf *elf, int tag, const char *prefix);

/* The type is SHT_SYMTAB or SHT_DYNSYM. */
struct gmon_elf_symbols gmon_elf_symbols(const struct gmon_elf *elf, uint32_t type);

/* These return "" if the name lies outside its table. */
const char *gmon_elf_section_name(const struct gmon_elf *elf, const gmon_elf_section *section);
const char *gmon_elf_symbol_name(const struct gmon_elf_symbols *symbols,
				 const gmon_elf_symbol *symbol);

/* Returns the content of a section, which may be NULL, and gives its number of whole items. */
const void *gmon_elf_items(const struct gmon_elf *elf, const gmon_elf_section *section,
			   size_t item_size, size_t *length);

/* Declares a variable that has the items and the length of such a section. */
#define GMON_ELF_TABLE(name, type, elf, section)                                                   \
	struct {                                                                                   \
		const type *items;                                                                 \
		size_t length;                                                                     \
	}(name);                                                                                   \
	(name).items = gmon_elf_items(elf, section, sizeof(type), &(name).length)

#endif
