/* SPDX-License-Identifier: MIT */
/* For working with the registers of a frame, of which only some may be known. */
#ifndef GMON_UNWIND_REGISTERS_H
#define GMON_UNWIND_REGISTERS_H

#include <stdbool.h>

#include "common/elf/cpu_abi.h"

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
