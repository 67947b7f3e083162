/* SPDX-License-Identifier: MIT */
/* A hash of one word.  The checks in the file formats are built on it, so it must never change. */
#ifndef GMON_MIX_H
#define GMON_MIX_H

#include <stdint.h>

static inline uint64_t gmon_mix(uint64_t value)
{
	value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
	return value ^ value >> 29;
}

#endif
