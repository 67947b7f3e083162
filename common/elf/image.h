/* SPDX-License-Identifier: MIT */
/* An executable or a library, as it lies in the memory of a process.  All of it is signal-safe. */
#ifndef GMON_ELF_IMAGE_H
#define GMON_ELF_IMAGE_H

#include "common/elf/elf.h"
#include "common/range.h"

/* Addresses are run-time ones, in the image's memory. */
struct gmon_image {
	const struct gmon_memory *memory;
	struct gmon_range code; /* from the ELF header to the last instruction, or further */
	uintptr_t bias; /* a run-time address less its link-time address */
	uintptr_t unwind_table; /* the index of its unwind tables, or 0 */
	size_t unwind_size;
	uintptr_t dynamic; /* its dynamic section, or 0 */
	struct gmon_elf_segments segments; /* kept only by gmon_image_of_segments */
	const uint8_t *build_id;
	size_t build_id_size; /* 0 if it has none */
};

/* Describes a module from its program headers, as the kernel gives those of an executable. */
struct gmon_image gmon_image_of_segments(const struct gmon_memory *memory, uintptr_t bias,
					 struct gmon_elf_segments segments);

/*
 * Fills in the rest of an image whose memory, start and bias are known, from its ELF header.  If
 * its end is still 0, that becomes the end of its last segment.
 */
void gmon_image_complete(struct gmon_image *image);

#endif
