/* SPDX-License-Identifier: MIT */
/* What an instruction of x86-64 does to the stack, to the integer registers and to the flow. */
#ifndef GMON_UNWIND_X86_64_DECODE_H
#define GMON_UNWIND_X86_64_DECODE_H

#include <stddef.h>
#include <stdint.h>

/* Registers have the numbers of the encoding here, and not DWARF's. */
enum gmon_x86_register {
	GMON_RAX,
	GMON_RCX,
	GMON_RDX,
	GMON_RBX,
	GMON_RSP,
	GMON_RBP,
	GMON_RSI,
	GMON_RDI,
	GMON_R11 = 11,
	GMON_X86_REGISTER_COUNT = 16,
	GMON_X86_NO_REGISTER = GMON_X86_REGISTER_COUNT,
};

/* Those that move data move whole words. */
enum gmon_x86_effect {
	GMON_X86_OTHER, /* changes only the registers that are listed as written */
	GMON_X86_ADDS, /* data = base + amount */
	GMON_X86_LOADS, /* data from base + amount */
	GMON_X86_STORES,
	GMON_X86_PUSHES, /* data, which may be no register */
	GMON_X86_POPS,
	GMON_X86_LEAVES,
	GMON_X86_CALLS,
	GMON_X86_RETURNS, /* also a tail call through the GOT */
	GMON_X86_JUMPS, /* by the amount, from its end */
	GMON_X86_MAY_JUMP,
	GMON_X86_STOPS, /* a trap, a computed jump, or what is not understood */
};

struct gmon_x86_instruction {
	uint8_t effect, size, data, base;
	uint16_t written; /* a bit for each register */
	int32_t amount;
};

/* It reads no more bytes than there is room for. */
struct gmon_x86_instruction gmon_x86_decode(const uint8_t *code, size_t room);

#endif
