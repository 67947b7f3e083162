/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about RISC-V; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#define GMON_GLIBC_BASE "GLIBC_2.27"
#define GMON_GLIBC_CONDITIONS GMON_GLIBC_BASE
#define GMON_GLIBC_SPAWN GMON_GLIBC_BASE
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"
#define GMON_UNWIND_SEGMENT PT_GNU_EH_FRAME
#define GMON_LOOKS_PAST_EDGES

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "common/annotate.h"

GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
	register long a3 __asm__("a3") = d, a4 __asm__("a4") = e, a5 __asm__("a5") = f;
	register long a7 __asm__("a7") = number;

	__asm__ volatile("ecall"
			 : "+r"(a0)
			 : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
			 : "memory");
	return a0;
}

#include "arch/shared/no_cycles.h"
#include "arch/shared/no_valgrind.h"
#include "arch/shared/paired.h"
#include "arch/shared/word64.h"

/* It has only the newer call, whose flags we leave at 0. */
#define SYS_renameat SYS_renameat2

enum { GMON_DWARF_SP = 2, GMON_DWARF_FRAME = 8, GMON_DWARF_SPARE_FRAME = 9, GMON_DWARF_PC = 32 };
enum { GMON_DWARF_LINK = 1, GMON_CALL_PUSHES = 0, GMON_RED_ZONE = 0 };

/* How instructions are aligned, and where a frame record has the return address. */
enum { GMON_CODE_UNIT = 2, GMON_LINK_IN_FRAME = -8 };

/* The program counter has the place of the register that is always 0. */
static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	return context->uc_mcontext.__gregs[number % GMON_DWARF_PC];
}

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

static inline bool gmon_is_signal_return(const void *code)
{
	return gmon_instruction(code) == 0x08b00893 &&
	       gmon_instruction((const uint16_t *)code + 2) == 0x73;
}

#endif
