/* SPDX-License-Identifier: MIT */
#include "common/elf/image.h"

#include "arch.h"
#include "os/memory.h"
#include <string.h>
#include <sys/auxv.h>

static void read_notes(struct gmon_image *image, const ElfW(Phdr) * segment)
{
	static const char owner[] = "GNU";
	const uint8_t *notes = (const uint8_t *)(image->bias + segment->p_vaddr);
	size_t alignment = segment->p_align == 8 ? 8 : 4;
	ElfW(Nhdr) note;

	if (segment->p_type != PT_NOTE || !gmon_all_readable((uintptr_t)notes, segment->p_filesz))
		return;
	for (size_t at = 0; at + sizeof(note) <= segment->p_filesz && !image->build_id;) {
		memcpy(&note, notes + at, sizeof(note));

		size_t name = at + sizeof(note);
		size_t value = gmon_round_up(name + note.n_namesz, alignment);

		if (value + note.n_descsz > segment->p_filesz)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(owner) &&
		    !memcmp(notes + name, owner, sizeof(owner))) {
			image->build_id = notes + value;
			image->build_id_size = note.n_descsz;
		}
		at = gmon_round_up(value + note.n_descsz, alignment);
	}
}

static void read_segment(struct gmon_image *image, const ElfW(Phdr) * segment)
{
	const uint8_t *start = (const uint8_t *)(image->bias + segment->p_vaddr);

	read_notes(image, segment);
	if (segment->p_type == PT_DYNAMIC)
		image->dynamic = start;
	if (segment->p_type != GMON_UNWIND_SEGMENT)
		return;
	image->unwind_table = start;
	image->unwind_size = segment->p_memsz;
}

void gmon_image_complete(struct gmon_image *image)
{
	const ElfW(Ehdr) *header = (const void *)image->code.low;

	if (!gmon_all_readable(image->code.low, sizeof(*header)) ||
	    memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return;

	const ElfW(Phdr) *segments = (const void *)(image->code.low + header->e_phoff);
	bool needs_end = !image->code.high;

	if (!gmon_all_readable((uintptr_t)segments, header->e_phnum * sizeof(*segments)))
		return;
	for (size_t i = 0; i < header->e_phnum; i++) {
		read_segment(image, &segments[i]);
		if (needs_end && segments[i].p_type == PT_LOAD)
			image->code.high = image->bias + segments[i].p_vaddr + segments[i].p_memsz;
	}
}

static int describe_first(struct dl_phdr_info *module, size_t size, void *out)
{
	struct gmon_image *image = out;

	(void)size;
	image->bias = module->dlpi_addr;
	image->segments = module->dlpi_phdr;
	image->segment_count = module->dlpi_phnum;
	image->code.low = UINTPTR_MAX;
	for (size_t i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		uintptr_t start = image->bias + segment->p_vaddr;

		read_segment(image, segment);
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

	if (!image.code.high)
		dl_iterate_phdr(describe_first, &image);
	return &image;
}

bool gmon_image_is_executable(void)
{
	return gmon_range_has(gmon_image()->code, getauxval(AT_ENTRY));
}
