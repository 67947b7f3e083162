/* SPDX-License-Identifier: MIT */
/* Fills in a struct gmon_image from ELF's headers.  All of it is signal-safe. */
#ifndef GMON_ELF_IMAGE_H
#define GMON_ELF_IMAGE_H

#include "common/elf/elf.h"
#include "common/image.h"

/* Describes a module from its program headers, as the kernel gives those of an executable. */
struct gmon_image gmon_image_of_segments(const struct gmon_memory *memory, uintptr_t bias,
					 struct gmon_elf_segments segments);

/*
 * Fills in the rest of an image whose memory, start and bias are known, from its ELF header.  If
 * its end is still 0, that becomes the end of its last segment.
 */
void gmon_image_complete(struct gmon_image *image);

#endif
