/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about AArch64; x86_64/arch.h explains each item. */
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
enum { GMON_CODE_UNIT = 4, GMON_LINK_IN_FRAME = 8 };

/* xpaclri takes off a signature, and does nothing on a CPU that has none. */
GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	register uintptr_t link __asm__("x30") = pointer;

	__asm__("hint 7" : "+r"(link));
	return link;
}

static inline unsigned gmon_frame_register(uintptr_t return_address)
{
	(void)return_address;
	return GMON_DWARF_FRAME;
}

/* A stub is "adrp x16; ldr x17, [x16]; add x16, x16; br x17", perhaps behind a "bti c". */
static inline bool gmon_is_stub(const void *code)
{
	const uint32_t *words = code, first = words[words[0] == 0xd503245f];

	return (first & 0x9f00001f) == 0x90000010 || (first & 0xffc003ff) == 0xf9400211 ||
	       (first & 0xffc003ff) == 0x91000210 || first == 0xd61f0220;
}

#endif
