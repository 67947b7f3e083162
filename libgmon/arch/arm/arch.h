/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about 32-bit ARM; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#define GMON_GLIBC_BASE "GLIBC_2.4"
#define GMON_GLIBC_CONDITIONS GMON_GLIBC_BASE
#define GMON_GLIBC_SPAWN "GLIBC_2.15"
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"
#define GMON_UNWIND_SEGMENT PT_ARM_EXIDX

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "common/annotate.h"

/* The number goes in r7, which Thumb code may have as its frame register. */
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
	register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;

	__asm__ volatile("mov ip, r7; mov r7, %1; svc 0; mov r7, ip"
			 : "+r"(r0)
			 : "r"(number), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
			 : "ip", "memory");
	return r0;
}

#include "arch/shared/no_cycles.h"
#include "arch/shared/no_valgrind.h"
#include "arch/shared/paired.h"
#include "arch/shared/word32.h"

/* Thumb code has r7 as its frame register, and ARM code r11. */
enum { GMON_DWARF_SP = 13, GMON_DWARF_FRAME = 7, GMON_DWARF_SPARE_FRAME = 11, GMON_DWARF_PC = 15 };
enum { GMON_DWARF_LINK = 14, GMON_CALL_PUSHES = 0, GMON_RED_ZONE = 0 };

/* In a pointer to Thumb code, and in the status register while that runs. */
enum { GMON_THUMB = 1, GMON_STATUS_THUMB = 1 << 5 };

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	const char *first = (const char *)&context->uc_mcontext.arm_r0;
	bool is_thumb = context->uc_mcontext.arm_cpsr & GMON_STATUS_THUMB;

	return ((const unsigned long *)(const void *)first)[number] |
	       (number == GMON_DWARF_PC && is_thumb);
}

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

/* Of the kinds with and without information, in Thumb code of two widths and in ARM code. */
static inline bool gmon_is_signal_return(const void *code)
{
	return gmon_code_is(code, "\x4f\xf0\xad\x07\0\xdf") ||
	       gmon_code_is(code, "\x4f\xf0\x77\x07\0\xdf") ||
	       gmon_code_is(code, "\xad\x27\0\xdf") || gmon_code_is(code, "\x77\x27\0\xdf") ||
	       gmon_code_is(code, "\xad\x70\xa0\xe3\0\0\0\xef") ||
	       gmon_code_is(code, "\x77\x70\xa0\xe3\0\0\0\xef");
}

#endif
