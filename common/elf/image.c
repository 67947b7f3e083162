/* SPDX-License-Identifier: MIT */
#include "common/elf/image.h"

#include <string.h>

#include "common/elf/cpu_abi.h"

static uint64_t align_up(uint64_t offset, uint64_t alignment)
{
	return (offset + alignment - 1) & ~(alignment - 1);
}

static void find_build_id(struct gmon_image *image, const gmon_elf_segment *segment)
{
	static const char owner[] = "GNU";
	const uint8_t *notes = gmon_memory_read(image->memory, image->bias + segment->p_vaddr,
						segment->p_filesz);
	uint64_t alignment = segment->p_align == 8 ? 8 : 4;
	ElfW(Nhdr) note;

	for (uint64_t at = 0;
	     notes && at + sizeof(note) <= segment->p_filesz && !image->build_id;) {
		memcpy(&note, notes + at, sizeof(note));

		uint64_t name = at + sizeof(note),
			 value = align_up(name + note.n_namesz, alignment);

		if (value + note.n_descsz > segment->p_filesz)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(owner) &&
		    !memcmp(notes + name, owner, sizeof(owner))) {
			image->build_id = notes + value;
			image->build_id_size = note.n_descsz;
		}
		at = align_up(value + note.n_descsz, alignment);
	}
}

static void read_segment(struct gmon_image *image, const gmon_elf_segment *segment)
{
	if (segment->p_type == PT_NOTE) {
		find_build_id(image, segment);
	} else if (segment->p_type == PT_DYNAMIC) {
		image->dynamic = image->bias + segment->p_vaddr;
	} else if (segment->p_type == GMON_UNWIND_SEGMENT) {
		image->unwind_table = image->bias + segment->p_vaddr;
		image->unwind_size = segment->p_memsz;
	}
}

struct gmon_image gmon_image_of_segments(const struct gmon_memory *memory, uintptr_t bias,
					 struct gmon_elf_segments segments)
{
	struct gmon_image image = { memory, .code.low = UINTPTR_MAX, .bias = bias };

	for (size_t i = 0; i < segments.length; i++) {
		const gmon_elf_segment *segment = &segments.items[i];
		uintptr_t start = bias + segment->p_vaddr;

		read_segment(&image, segment);
		if (segment->p_type != PT_LOAD)
			continue;
		/* Loadable segments come in order of address. */
		if (image.code.low == UINTPTR_MAX)
			image.code.low = start - segment->p_offset;
		if (segment->p_flags & PF_X)
			image.code.high = start + segment->p_memsz;
	}
	return image;
}

void gmon_image_complete(struct gmon_image *image)
{
	struct gmon_elf_segments segments =
		gmon_elf_of_module(image->memory, image->code.low).segments;
	bool needs_end = !image->code.high;

	for (size_t i = 0; i < segments.length; i++) {
		const gmon_elf_segment *segment = &segments.items[i];

		read_segment(image, segment);
		if (needs_end && segment->p_type == PT_LOAD)
			image->code.high = image->bias + segment->p_vaddr + segment->p_memsz;
	}
}
