/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about x86-64. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

/* Where code has no unwind table, the unwinder works out its rules from the instructions. */
#define GMON_FINDS_RULES_IN_CODE

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/elf/cpu_abi.h"

/* Valgrind knows these instructions, which change nothing, as a request.  Without it, 0. */
GMON_INLINE uintptr_t gmon_valgrind_request(uintptr_t request, uintptr_t first, uintptr_t second)
{
	volatile uintptr_t words[6];
	uintptr_t answer = 0;

	words[0] = request;
	words[1] = first;
	words[2] = second;
	__asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi\n"
			 "xchg %%rbx, %%rbx"
			 : "+d"(answer)
			 : "a"(words)
			 : "cc", "memory");
	return answer;
}

/* The bytes that a call puts on the stack. */
enum { GMON_CALL_PUSHES = 8 };

/* What code may keep below the stack pointer, and the kernel leaves alone. */
enum { GMON_RED_ZONE = 128 };

/* The plain address in a pointer to code.  Other CPUs add a mode bit or a signature to it. */
GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	return pointer;
}

/* The frame register that the hooks of -finstrument-functions pass on, when called from there. */
static inline unsigned gmon_frame_register(uintptr_t return_address)
{
	(void)return_address;
	return GMON_DWARF_FRAME;
}

/* Whether 8 bytes of code are in a stub, for which a linker may write no unwind rules. */
static inline bool gmon_is_stub(const void *start)
{
	enum { ENDBR_SIZE = 4, BOUND = 0xf2 };
	const uint8_t *code = start;

	if (code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa)
		code += ENDBR_SIZE;
	code += *code == BOUND;
	return code[0] == 0xff && code[1] == 0x25;
}

GMON_INLINE uint64_t gmon_cycles(void)
{
	return __builtin_ia32_rdtsc();
}

/* Sets a word that is 0, in one step as far as this thread's signal handlers can tell. */
GMON_INLINE bool gmon_claim(uintptr_t *word, uintptr_t value)
{
	uintptr_t before = 0;

	__asm__ volatile("cmpxchg %2, %1"
			 : "+a"(before), "+m"(*word)
			 : "r"(value)
			 : "memory", "cc");
	return !before;
}

#endif
