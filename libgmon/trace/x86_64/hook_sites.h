/* SPDX-License-Identifier: MIT */
/* The tracer's entry points in assembly, and the decoding of the code around a hook's call. */
#ifndef GMON_TRACE_X86_64_HOOK_SITES_H
#define GMON_TRACE_X86_64_HOOK_SITES_H

#include <stdbool.h>
#include <stdint.h>

#include "common/annotate.h"

/* Where the trace hooks of -mfentry go on to; see fast_path.S. */
GMON_HIDDEN void gmon_hook_trace_entry(void);
GMON_HIDDEN void gmon_hook_trace_exit(void);

/* Where the call that gmon_detour_tail_call makes returns; see detour.S. */
extern GMON_HIDDEN const char gmon_detour_tail_call_return[];

/* The target of the jump or call that ends at this address with a 32-bit displacement. */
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
