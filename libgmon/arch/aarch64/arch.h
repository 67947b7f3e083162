/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about AArch64; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#define GMON_GLIBC_BASE "GLIBC_2.17"
#define GMON_GLIBC_CONDITIONS GMON_GLIBC_BASE
#define GMON_GLIBC_SPAWN GMON_GLIBC_BASE
#define GMON_VDSO_CLOCK "__kernel_clock_gettime"
#define GMON_UNWIND_SEGMENT PT_GNU_EH_FRAME
#define GMON_LOOKS_PAST_EDGES

/* The sizes of SVE frames depend on VG, the number of 64-bit granules in a vector. */
#define GMON_DWARF_VECTOR_LENGTH 46

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "common/annotate.h"

GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
	register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
	register long x8 __asm__("x8") = number;

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
			 : "memory");
	return x0;
}

#include "arch/shared/no_cycles.h"
#include "arch/shared/no_valgrind.h"
#include "arch/shared/paired.h"
#include "arch/shared/word64.h"

enum { GMON_DWARF_SP = 31, GMON_DWARF_FRAME = 29, GMON_DWARF_SPARE_FRAME = 19, GMON_DWARF_PC = 32 };
enum { GMON_DWARF_LINK = 30, GMON_CALL_PUSHES = 0, GMON_RED_ZONE = 0 };

/* How instructions are aligned, and where a frame record has the return address. */
enum { GMON_CODE_UNIT = 4, GMON_LINK_IN_FRAME = 8 };

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	const mcontext_t *state = &context->uc_mcontext;

	return number < GMON_DWARF_SP  ? state->regs[number] :
	       number == GMON_DWARF_SP ? state->sp :
					 state->pc;
}

/* 0 on a CPU without SVE. */
uintptr_t gmon_context_vector_length(const ucontext_t *context);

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

static inline bool gmon_is_signal_return(const void *code)
{
	const uint32_t *words = code;

	return words[0] == 0xd2801168 && words[1] == 0xd4000001;
}

#endif
