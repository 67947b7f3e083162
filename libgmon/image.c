/* SPDX-License-Identifier: MIT */
#include "image.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "gmon_format.h"

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static uint16_t find_build_tag(const ElfW(Phdr) * segment, uintptr_t bias)
{
	static const char owner[] = "GNU";
	const uint8_t *notes = (const uint8_t *)(bias + segment->p_vaddr);
	size_t alignment = segment->p_align == 8 ? 8 : 4;
	ElfW(Nhdr) note;

	for (size_t at = 0; at + sizeof(note) <= segment->p_filesz;) {
		memcpy(&note, notes + at, sizeof(note));

		size_t name = at + sizeof(note);
		size_t value = round_up(name + note.n_namesz, alignment);

		if (value + note.n_descsz > segment->p_filesz)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(owner) &&
		    !memcmp(notes + name, owner, sizeof(owner)))
			return gmon_build_tag(notes + value, note.n_descsz);
		at = round_up(value + note.n_descsz, alignment);
	}
	return 0;
}

static int describe_first(struct dl_phdr_info *module, size_t size, void *out)
{
	struct gmon_image *image = out;

	(void)size;
	image->bias = module->dlpi_addr;
	image->code.low = UINTPTR_MAX;
	for (size_t i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		uintptr_t start = image->bias + segment->p_vaddr;

		if (segment->p_type == PT_NOTE && !image->build_tag)
			image->build_tag = find_build_tag(segment, image->bias);
		if (segment->p_type != PT_LOAD)
			continue;
		/* Loadable segments come in order of address. */
		if (image->code.low == UINTPTR_MAX)
			image->code.low = start - segment->p_offset;
		if (segment->p_flags & PF_X)
			image->code.high = start + segment->p_memsz;
	}
	return 1;
}

const struct gmon_image *gmon_image(void)
{
	static struct gmon_image image;

	if (!image.code.high) {
		dl_iterate_phdr(describe_first, &image);
		image.entry = getauxval(AT_ENTRY);
	}
	return &image;
}
