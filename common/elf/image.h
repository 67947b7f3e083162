/* SPDX-License-Identifier: MIT */
/* An executable or a library, as it lies in memory. */
#ifndef GMON_ELF_IMAGE_H
#define GMON_ELF_IMAGE_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Run-time addresses from low up to, but without, high. */
struct gmon_range {
	uintptr_t low, high;
};

static inline __attribute__((always_inline)) bool gmon_range_has(struct gmon_range range,
								 uintptr_t address)
{
	return address >= range.low && address < range.high;
}

struct gmon_image {
	struct gmon_range code; /* from the ELF header to the last instruction, or further */
	uintptr_t bias; /* a run-time address less its link-time address */
	const uint8_t *unwind_table; /* the index of its unwind tables, or NULL */
	size_t unwind_size;
	const ElfW(Phdr) * segments; /* known only of the first module */
	size_t segment_count;
	const void *dynamic; /* its dynamic section, or NULL */
	const uint8_t *build_id;
	size_t build_id_size; /* 0 if it has none */
};

/* The first module.  Needs the lock, and not the latch, the first time. */
const struct gmon_image *gmon_image(void);

/* False in a copy of the runtime that dlmopen has loaded, where that is a library. */
bool gmon_image_is_executable(void);

/* For a library whose start and bias are known.  An end that is not yet known is that of its last
 * segment. */
void gmon_image_complete(struct gmon_image *image);

#endif
