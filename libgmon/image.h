/* SPDX-License-Identifier: MIT */
/* The main executable, as it lies in memory. */
#ifndef GMON_IMAGE_H
#define GMON_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Run-time addresses from low up to, but without, high. */
struct gmon_range {
	uintptr_t low, high;
};

static inline bool gmon_range_has(struct gmon_range range, uintptr_t address)
{
	return address >= range.low && address < range.high;
}

struct gmon_image {
	struct gmon_range code; /* from the ELF header to the last instruction */
	uintptr_t bias; /* a run-time address less its link-time address */
	uintptr_t entry;
	uint16_t build_tag;
};

/* Needs the lock. */
const struct gmon_image *gmon_image(void);

#endif
