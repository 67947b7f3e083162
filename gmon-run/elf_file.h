/* SPDX-License-Identifier: MIT */
/* An ELF file of this machine's kind, read with its bounds checked. */
#ifndef GMON_RUN_ELF_FILE_H
#define GMON_RUN_ELF_FILE_H

#include <link.h>

#include "support.h"

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;

/* All zero is closed. */
struct elf_file {
	const uint8_t *bytes;
	size_t size;
	const ElfW(Ehdr) * header; /* NULL unless it is an ELF file of our CPU and word size */
	struct {
		const elf_segment *items;
		size_t length;
	} segments;
	struct {
		const elf_section *items;
		size_t length;
	} sections;
};

/* Fails, with errno, only if the file cannot be read. */
bool elf_file_open(struct elf_file *file, const char *path);
void elf_file_fini(struct elf_file *file);

/* These return NULL if the file does not have it. */
const void *elf_bytes(const struct elf_file *file, uint64_t offset, uint64_t size);
const elf_segment *elf_segment_of_type(const struct elf_file *file, uint32_t type);
const elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type);
const char *elf_interpreter(const struct elf_file *file);

/* These return "" instead. */
const char *elf_string(const struct elf_file *file, size_t section, size_t offset);
const char *elf_section_name(const struct elf_file *file, const elf_section *section);

/* The first name in the dynamic section that has this tag and starts so, or NULL. */
const char *elf_dynamic_name(const struct elf_file *file, int tag, const char *prefix);

/* The items of a section, which may be NULL, for FOR_EACH. */
#define ELF_TABLE(name, type, file, section)                                                       \
	struct {                                                                                   \
		const type *items;                                                                 \
		size_t length;                                                                     \
	}(name) = { (section) ? elf_bytes(file, (section)->sh_offset, (section)->sh_size) : NULL,  \
		    0 };                                                                           \
	(name).length = (name).items ? (size_t)(section)->sh_size / sizeof(type) : 0

#endif
