/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about RISC-V; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#define GMON_CORRECTS_INTERRUPTED_RULES

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/elf/cpu_abi.h"

#include "arch/shared/no_cycles.h"
#include "arch/shared/paired.h"

enum { GMON_CALL_PUSHES = 0, GMON_RED_ZONE = 0 };

/* How instructions are aligned, and where a frame record has the return address. */
enum { GMON_CODE_UNIT = 2, GMON_LINK_IN_FRAME = -8 };

GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	return pointer;
}

static inline unsigned gmon_frame_register(uintptr_t return_address)
{
	(void)return_address;
	return GMON_DWARF_FRAME;
}

/* Code is aligned to only two bytes. */
static inline uint32_t gmon_instruction(const uint16_t *halves)
{
	return halves[0] | (uint32_t)halves[1] << 16;
}

/* A stub is "auipc t3; ld t3, (t3); jalr t1, t3". */
static inline bool gmon_is_stub(const void *code)
{
	uint32_t first = gmon_instruction(code);

	return (first & 0xfff) == 0xe17 || (first & 0xfffff) == 0xe3e03 || first == 0xe0367;
}

#endif
