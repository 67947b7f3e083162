/* SPDX-License-Identifier: MIT */
/* The view of an ELF file, on a small one that is whole, cut short or garbled. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "common/elf/eh_frame_hdr.h"
#include "common/elf/image.h"
#include "unit.h"

#define NAMES "\0.names\0work\0libown.so"
#define LOADER "/lib/loader"
#define AT(member) offsetof(struct file, member)
#define SIZE_OF(member) sizeof(((struct file *)NULL)->member)
#define SEGMENT(type, member)                                                                      \
	{                                                                                          \
		.p_type = (type), .p_offset = AT(member), .p_vaddr = AT(member),                   \
		.p_filesz = SIZE_OF(member)                                                        \
	}
#define SECTION(type, member)                                                                      \
	{                                                                                          \
		.sh_type = (type), .sh_offset = AT(member), .sh_size = SIZE_OF(member),            \
		.sh_link = NAME_SECTION, .sh_name = 1                                              \
	}

enum { NAME_SECTION = 1, WORK_NAME = 8, LIBRARY_NAME = 13 };

static const struct file {
	gmon_elf_header header;
	gmon_elf_segment segments[3];
	gmon_elf_section sections[4];
	gmon_elf_symbol symbols[2];
	ElfW(Dyn) dynamic[2];
	struct {
		ElfW(Nhdr) header;
		char owner[4], id[4];
	} note;
	char loader[sizeof(LOADER)], names[sizeof(NAMES)];
} whole = {
	.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
				 sizeof(long) == 8 ? ELFCLASS64 : ELFCLASS32, ELFDATA2LSB },
		    .e_phoff = AT(segments),
		    .e_phnum = 3,
		    .e_shoff = AT(sections),
		    .e_shnum = 4,
		    .e_shstrndx = NAME_SECTION },
	.segments = { { .p_type = PT_LOAD, .p_memsz = 0x1000 },
		      SEGMENT(PT_INTERP, loader),
		      SEGMENT(PT_NOTE, note) },
	.sections = { { 0 },
		      SECTION(SHT_STRTAB, names),
		      SECTION(SHT_SYMTAB, symbols),
		      SECTION(SHT_DYNAMIC, dynamic) },
	.symbols = { { 0 }, { .st_name = WORK_NAME, .st_value = 0x500 } },
	.dynamic = { { DT_NEEDED, { LIBRARY_NAME } } },
	.note = { { 4, 4, NT_GNU_BUILD_ID }, "GNU", "abc" },
	.loader = LOADER,
	.names = NAMES,
};

/* Everything that the view hands out.  A text that is missing is "". */
struct findings {
	size_t segments, sections, symbols, build_id_size;
	const char *section_name, *symbol_name, *loader, *library;
};

static void check_inside(const struct gmon_buffer *file, const void *start, size_t size)
{
	size_t offset = (uintptr_t)start - (uintptr_t)file->bytes;

	ck_assert(!size || (offset <= file->size && size <= file->size - offset));
}

static const char *checked_text(const struct gmon_buffer *file, const char *text)
{
	if (!text || !*text)
		return "";
	check_inside(file, text, strlen(text) + 1);
	return text;
}

/* Fails the test if anything lies outside the file. */
static struct findings look_at(const void *bytes, size_t size)
{
	const struct gmon_buffer file = gmon_buffer(bytes, size);
	const struct gmon_elf elf = gmon_elf_of_file(&file.memory, 0);
	const struct gmon_elf_symbols symbols = gmon_elf_symbols(&elf, SHT_SYMTAB);
	struct gmon_image image = { .memory = &file.memory };
	struct findings found = { elf.segments.length, elf.sections.length, symbols.length,
				  .section_name = "", .symbol_name = "" };

	check_inside(&file, elf.segments.items, found.segments * sizeof(gmon_elf_segment));
	check_inside(&file, elf.sections.items, found.sections * sizeof(gmon_elf_section));
	check_inside(&file, symbols.items, found.symbols * sizeof(gmon_elf_symbol));
	for (size_t i = 0; i < found.sections; i++)
		found.section_name =
			checked_text(&file, gmon_elf_section_name(&elf, &elf.sections.items[i]));
	for (size_t i = 0; i < found.symbols; i++)
		found.symbol_name = checked_text(&file,
						 gmon_elf_symbol_name(&symbols, &symbols.items[i]));
	found.loader = checked_text(&file, gmon_elf_interpreter(&elf));
	found.library = checked_text(&file, gmon_elf_dynamic_name(&elf, DT_NEEDED, "lib"));
	gmon_image_complete(&image);
	check_inside(&file, image.build_id, image.build_id_size);
	found.build_id_size = image.build_id_size;
	return found;
}

#define HAS(member) (size >= AT(member) + SIZE_OF(member))

TEST(a_file_that_is_cut_short_has_just_its_whole_parts)
{
	for (size_t size = 0; size <= sizeof(whole); size++) {
		/* A copy of that size lets a sanitizer see any read beyond it. */
		void *copy = memcpy(malloc(size + !size), &whole, size);
		struct findings found = look_at(copy, size);

		ck_assert_uint_eq(found.segments, HAS(segments) ? 3 : 0);
		ck_assert_uint_eq(found.sections, HAS(sections) ? 4 : 0);
		ck_assert_uint_eq(found.symbols, HAS(symbols) ? 2 : 0);
		ck_assert_uint_eq(found.build_id_size, HAS(note) ? 4 : 0);
		ck_assert_str_eq(found.loader, HAS(loader) ? LOADER : "");
		ck_assert_str_eq(found.section_name, HAS(names) ? ".names" : "");
		ck_assert_str_eq(found.symbol_name, HAS(names) ? "work" : "");
		ck_assert_str_eq(found.library, HAS(names) ? "libown.so" : "");
		free(copy);
	}
}

TEST(a_name_without_its_end_is_missing)
{
	struct file file = whole;

	file.sections[NAME_SECTION].sh_size--;
	ck_assert_str_eq(look_at(&file, sizeof(file)).library, "");
	ck_assert_str_eq(look_at(&file, sizeof(file)).symbol_name, "work");
}

TEST(a_file_of_another_kind_is_empty)
{
	for (size_t i = 0; i <= EI_DATA; i++) {
		struct file file = whole;

		file.header.e_ident[i] ^= 3;
		ck_assert_uint_eq(look_at(&file, sizeof(file)).segments, 0);
	}
}

TEST(no_huge_number_leads_outside_the_file)
{
	static const uint32_t numbers[] = { UINT32_MAX, UINT32_MAX - 7, INT32_MAX, sizeof(whole) };

	for (size_t at = 0; at + 8 <= sizeof(whole); at += sizeof(*numbers))
		for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
			struct file file = whole;

			memcpy((char *)&file + at, &numbers[i], sizeof(*numbers));
			look_at(&file, sizeof(file));
			memset((char *)&file + at + sizeof(*numbers), 0xff, sizeof(*numbers));
			look_at(&file, sizeof(file));
		}
}

TEST(an_unwind_index_is_whole_or_empty)
{
	static const uint8_t bytes[] = { 1, 0x1b, 0x03, 0x3b, 0,    0,	  0, 0, 0, 0,
					 0, 1,	  0xff, 0xff, 0xff, 0xf0, 0, 0, 1, 0 };
	struct gmon_buffer section = gmon_buffer(bytes, sizeof(bytes));
	struct gmon_eh_index index = gmon_eh_index(&section.memory, 0, true);

	ck_assert_uint_eq(index.count, 1);
	ck_assert_int_eq(gmon_eh_index_function(&index, 0), -16);
	ck_assert_int_eq(gmon_eh_index_entry(&index, 0), 256);
	/* In the other byte order, it claims far more rows than it has. */
	ck_assert_uint_eq(gmon_eh_index(&section.memory, 0, false).count, 0);
	while (section.size--)
		ck_assert_uint_eq(gmon_eh_index(&section.memory, 0, true).count, 0);
}
