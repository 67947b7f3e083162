/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about 32-bit ARM; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/elf/cpu_abi.h"

#include "arch/shared/no_cycles.h"
#include "arch/shared/paired.h"

enum { GMON_CALL_PUSHES = 0, GMON_RED_ZONE = 0 };

/* In a pointer to Thumb code, and in the status register while that runs. */
enum { GMON_THUMB = 1, GMON_STATUS_THUMB = 1 << 5 };

GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	return pointer & ~(uintptr_t)GMON_THUMB;
}

static inline unsigned gmon_frame_register(uintptr_t return_address)
{
	return return_address & GMON_THUMB ? GMON_DWARF_FRAME : GMON_DWARF_SPARE_FRAME;
}

#define GMON_HAS_TWO_FRAME_REGISTERS

GMON_INLINE bool gmon_frame_registers_differ(uintptr_t one_pc, uintptr_t other_pc)
{
	return (one_pc ^ other_pc) & GMON_THUMB;
}

/* The frame register of the kind of code that this is not.  For the start of a small function. */
GMON_INLINE uintptr_t gmon_other_frame(void)
{
	uintptr_t value;

#ifdef __thumb__
	__asm__ volatile("mov %0, r11" : "=r"(value));
#else
	__asm__ volatile("mov %0, r7" : "=r"(value));
#endif
	return value;
}

/* The same for the caller of a trace hook, which keeps it below its return address. */
GMON_INLINE uintptr_t gmon_other_frame_of_hook(const uintptr_t *stack)
{
	return stack[-1];
}

/* Looking ahead finds the way out of a stub, as of any other code. */
static inline bool gmon_is_stub(const void *code)
{
	(void)code;
	return false;
}

#endif
