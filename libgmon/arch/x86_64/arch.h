/* SPDX-License-Identifier: MIT */
/* The facts that the runtime needs about x86-64. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

/* Code without a table gets its rules from lookahead.c. */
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

/* Without what else a pointer to code may carry. */
GMON_INLINE uintptr_t gmon_code_address(uintptr_t pointer)
{
	return pointer;
}

/* The one whose value the hooks of -finstrument-functions pass on, for a call from there. */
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

/* Where the trace hooks of -mfentry go on to; see trace/x86_64/fast_path.S. */
GMON_HIDDEN void gmon_hook_trace_entry(void);
GMON_HIDDEN void gmon_hook_trace_exit(void);

/* Of an instruction that ends there, with a 32-bit displacement. */
GMON_INLINE uintptr_t gmon_relative_target(const uint8_t *end)
{
	typedef int32_t unaligned __attribute__((aligned(1), may_alias));

	return (uintptr_t)end + (uintptr_t)((const unaligned *)end)[-1];
}

/* For the code after the exit hook: 0 if it returns, else where it jumps to, or 1. */
GMON_INLINE uintptr_t gmon_jump_target(uintptr_t address)
{
	enum { RET = 0xc3, REP = 0xf3, JMP = 0xe9, SHORT_JMP = 0xeb };
	const uint8_t *code = (const uint8_t *)address;

	if (*code == RET || (*code == REP && code[1] == RET))
		return 0;
	if (*code == SHORT_JMP)
		return address + 2 + (uintptr_t)(int8_t)code[1];
	return *code == JMP ? gmon_relative_target(code + 5) : 1;
}

GMON_INLINE bool gmon_follows_direct_call(uintptr_t return_address)
{
	const uint8_t *end = (const uint8_t *)return_address;

	return end[-5] == 0xe8 && (end[-1] == 0 || end[-1] == 0xff);
}

/* From the return address of __fentry__: the call itself, and what GCC has pushed before it. */
static inline uintptr_t gmon_fentry_function(uintptr_t after_hook)
{
	return after_hook - 5 - (((const uint8_t *)after_hook)[-5] != 0xe8);
}

static inline int32_t gmon_fentry_pushed(uintptr_t after_hook)
{
	const uint8_t *code = (const uint8_t *)after_hook;

	return code[0] == 0x41 && code[1] == 0x5a ? sizeof(uintptr_t) : 0;
}

/* What the function's first instruction calls, or 0. */
static inline uintptr_t gmon_first_callee(uintptr_t function)
{
	enum { ENDBR_SIZE = 4, ADDR32 = 0x67 };
	const uint8_t *code = (const uint8_t *)function;

	code += code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e ? ENDBR_SIZE : 0;
	code += *code == ADDR32;
	if (code[0] == 0xff && code[1] == 0x15)
		return *(const uintptr_t *)gmon_relative_target(code + 6);
	return *code == 0xe8 ? gmon_relative_target(code + 5) : 0;
}

#endif
