/* SPDX-License-Identifier: MIT */
/* What an ARM or Thumb instruction does to the stack and to the flow, and nothing else. */
#ifndef GMON_UNWIND_ARM_DECODE_H
#define GMON_UNWIND_ARM_DECODE_H

#include <stdbool.h>
#include <stdint.h>

enum gmon_effect {
	GMON_NO_EFFECT,
	GMON_ADDS, /* target = source + amount */
	GMON_PUSHES, /* the registers, from the stack pointer less the amount upwards */
	GMON_POPS, /* the registers, and then adds the amount */
	GMON_CALLS,
	GMON_BRANCHES, /* by the amount, from the instruction's own address */
	GMON_JUMPS, /* to where the source says, be that a register or a table */
	GMON_SKIPS, /* the amount of instructions that follow have a condition */
};

struct gmon_instruction {
	enum gmon_effect effect;
	bool has_condition;
	uint8_t size, target, source;
	uint16_t registers;
	int32_t amount;
};

/* It reads four bytes. */
struct gmon_instruction gmon_decode(const void *code, bool is_thumb);

#endif
