/* SPDX-License-Identifier: MIT */
/* The registers of one frame, as far as they are known. */
#ifndef GMON_UNWIND_REGISTERS_H
#define GMON_UNWIND_REGISTERS_H

#include <stdbool.h>

#include "common/elf/cpu_abi.h"

/* Indexes are those of gmon_register_index. */
struct gmon_registers {
	uint64_t known; /* a bit for each of the values */
	uintptr_t values[GMON_REGISTER_COUNT];
};

#define GMON_REGISTER_BIT(index) (UINT64_C(1) << (index))

static inline bool gmon_register_is_known(const struct gmon_registers *registers, unsigned index)
{
	return registers->known >> index & 1;
}

/* The result of working out a value, or a caller, from the registers of a frame. */
enum gmon_outcome {
	GMON_FOUND,
	GMON_NOT_FOUND,
	GMON_LACKS_REGISTER, /* it might be found if more registers were known */
};

#endif
