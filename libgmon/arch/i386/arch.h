/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about i386; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/elf/cpu_abi.h"

#include "arch/shared/paired.h"

enum { GMON_CALL_PUSHES = 4, GMON_RED_ZONE = 0 };

GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	return pointer;
}

static inline unsigned gmon_frame_register(uintptr_t return_address)
{
	(void)return_address;
	return GMON_DWARF_FRAME;
}

/* A stub jumps through a fixed address, or through one that counts from %ebx. */
static inline bool gmon_is_stub(const void *code)
{
	const uint8_t *bytes = code;

	return bytes[0] == 0xff && (bytes[1] == 0x25 || bytes[1] == 0xa3);
}

GMON_INLINE uint64_t gmon_cycles(void)
{
	return __builtin_ia32_rdtsc();
}

#endif
