/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about i386; x86_64/arch.h explains each item. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

#define GMON_GLIBC_BASE "GLIBC_2.0"
#define GMON_GLIBC_MONCONTROL "GLIBC_2.2"
#define GMON_GLIBC_CONDITIONS "GLIBC_2.3.2"
#define GMON_GLIBC_SPAWN "GLIBC_2.15"
#define GMON_CYCLES_SOURCE "tsc"
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"
#define GMON_UNWIND_SEGMENT PT_GNU_EH_FRAME

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "common/annotate.h"

/* The last argument goes in %ebp, which the compiler cannot be asked for. */
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	const long rest[] = { number, f };
	long result = (long)rest;

	__asm__ volatile("push %%ebp; mov 4(%%eax), %%ebp; mov (%%eax), %%eax; int $0x80; pop %%ebp"
			 : "+a"(result)
			 : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
			 : "memory");
	return result;
}

#include "arch/shared/no_valgrind.h"
#include "arch/shared/paired.h"
#include "arch/shared/word32.h"

enum { GMON_DWARF_SP = 4, GMON_DWARF_FRAME = 5, GMON_DWARF_SPARE_FRAME = 3, GMON_DWARF_PC = 8 };
enum { GMON_DWARF_LINK = GMON_DWARF_PC, GMON_CALL_PUSHES = 4, GMON_RED_ZONE = 0 };

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	static const uint8_t places[] = { REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP,
					  REG_EBP, REG_ESI, REG_EDI, REG_EIP };

	return (uintptr_t)context->uc_mcontext.gregs[places[number]];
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

/* A stub jumps through a fixed address, or through one that counts from %ebx. */
static inline bool gmon_is_stub(const void *code)
{
	const uint8_t *bytes = code;

	return bytes[0] == 0xff && (bytes[1] == 0x25 || bytes[1] == 0xa3);
}

/* Of the kind with information, and of the kind without. */
static inline bool gmon_is_signal_return(const void *code)
{
	return gmon_code_is(code, "\xb8\xad\0\0\0\xcd\x80") ||
	       gmon_code_is(code, "\x58\xb8\x77\0\0\0\xcd\x80");
}

GMON_INLINE uint64_t gmon_cycles(void)
{
	return __builtin_ia32_rdtsc();
}

#endif
