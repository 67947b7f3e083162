/* SPDX-License-Identifier: MIT */
/* A range of addresses. */
#ifndef GMON_RANGE_H
#define GMON_RANGE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"

/* The addresses from low up to, but not including, high. */
struct gmon_range {
	uintptr_t low, high;
};

GMON_INLINE bool gmon_range_has(struct gmon_range range, uintptr_t address)
{
	return address >= range.low && address < range.high;
}

#endif
