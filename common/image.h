/* SPDX-License-Identifier: MIT */
/* An executable or a library, as it lies in the memory of a process, whatever its file format. */
#ifndef GMON_IMAGE_H
#define GMON_IMAGE_H

#include "common/memory.h"
#include "common/range.h"

/* Addresses are run-time ones, in the image's memory. */
struct gmon_image {
	const struct gmon_memory *memory;
	struct gmon_range code; /* from its header to the last instruction, or further */
	uintptr_t bias; /* a run-time address less its link-time address */
	uintptr_t unwind_table; /* the index of its unwind tables, or 0 */
	size_t unwind_size;
	uintptr_t dynamic; /* its dynamic section, or 0 */
	const uint8_t *build_id;
	size_t build_id_size; /* 0 if it has none */
};

#endif
