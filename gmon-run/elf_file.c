/* SPDX-License-Identifier: MIT */
#include "elf_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The linker's name for this program's own header. */
extern const ElfW(Ehdr) __ehdr_start;

const void *elf_bytes(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	return offset <= file->size && size <= file->size - offset ? file->bytes + offset : NULL;
}

static void read_tables(struct elf_file *file)
{
	const ElfW(Ehdr) *header = elf_bytes(file, 0, sizeof(*header));

	if (!header || memcmp(header->e_ident, __ehdr_start.e_ident, EI_VERSION) != 0 ||
	    header->e_machine != __ehdr_start.e_machine)
		return;
	file->header = header;
	file->segments.items = elf_bytes(file, header->e_phoff,
					 header->e_phnum * sizeof(elf_segment));
	file->segments.length = file->segments.items ? header->e_phnum : 0;
	file->sections.items = elf_bytes(file, header->e_shoff,
					 header->e_shnum * sizeof(elf_section));
	file->sections.length = file->sections.items ? header->e_shnum : 0;
}

bool elf_file_open(struct elf_file *file, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	void *bytes = fd < 0 || fstat(fd, &status) ?
			      MAP_FAILED :
			      mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (fd >= 0)
		close(fd);
	if (bytes == MAP_FAILED)
		return false;
	*file = (struct elf_file){ .bytes = bytes, .size = (size_t)status.st_size };
	read_tables(file);
	return true;
}

void elf_file_fini(struct elf_file *file)
{
	if (file->bytes)
		munmap((void *)(uintptr_t)file->bytes, file->size);
}

const elf_segment *elf_segment_of_type(const struct elf_file *file, uint32_t type)
{
	FOR_EACH (segment, file->segments)
		if (segment->p_type == type)
			return segment;
	return NULL;
}

const elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type)
{
	FOR_EACH (section, file->sections)
		if (section->sh_type == type)
			return section;
	return NULL;
}

static const char *text_at(const struct elf_file *file, uint64_t offset, uint64_t room)
{
	const char *text = elf_bytes(file, offset, room);

	return text && memchr(text, '\0', (size_t)room) ? text : NULL;
}

const char *elf_interpreter(const struct elf_file *file)
{
	const elf_segment *segment = elf_segment_of_type(file, PT_INTERP);

	return segment ? text_at(file, segment->p_offset, segment->p_filesz) : NULL;
}

const char *elf_string(const struct elf_file *file, size_t section, size_t offset)
{
	const elf_section *table = section < file->sections.length ?
					   &file->sections.items[section] :
					   NULL;
	const char *text = table && offset < table->sh_size ?
				   text_at(file, table->sh_offset + offset,
					   table->sh_size - offset) :
				   NULL;

	return text ? text : "";
}

const char *elf_section_name(const struct elf_file *file, const elf_section *section)
{
	return elf_string(file, file->header->e_shstrndx, section->sh_name);
}

const char *elf_dynamic_name(const struct elf_file *file, int tag, const char *prefix)
{
	const elf_section *section = elf_section_of_type(file, SHT_DYNAMIC);
	ELF_TABLE(entries, ElfW(Dyn), file, section);

	FOR_EACH (entry, entries) {
		const char *name = entry->d_tag == tag ?
					   elf_string(file, section->sh_link, entry->d_un.d_val) :
					   NULL;

		if (name && starts_with(name, prefix))
			return name;
	}
	return NULL;
}
