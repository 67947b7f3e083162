/* SPDX-License-Identifier: MIT */
/* What an instruction of AArch64 or RISC-V does to a frame and to the flow, and nothing else. */
#ifndef GMON_UNWIND_RISC_INSTRUCTION_H
#define GMON_UNWIND_RISC_INSTRUCTION_H

#include "arch.h"

enum gmon_step_kind {
	GMON_STEP_OTHER, /* also a conditional branch, since either way has the same frame */
	GMON_STEP_ADDS, /* first = base + offset */
	GMON_STEP_LOADS, /* first and second from base + offset, and then adds the advance to base
			  */
	GMON_STEP_STORES,
	GMON_STEP_BRANCHES, /* by the offset, from the instruction's own address */
	GMON_STEP_JUMPS, /* to where the base says */
	GMON_STEP_CALLS,
	GMON_STEP_STOPS, /* a trap, or a change of the stack pointer that is not understood */
};

/* Registers have DWARF's numbers.  This one stands for none, and for a vector register. */
enum { GMON_NO_REGISTER = GMON_DWARF_PC };

struct gmon_step {
	uint8_t kind, size, base, first, second;
	int32_t offset, advance;
};

/* Hook path.  Four bytes there can be read. */
struct gmon_step gmon_step_at(uintptr_t address);

GMON_INLINE uint32_t gmon_bits(uint32_t code, unsigned lowest, unsigned count)
{
	return code >> lowest & ((1u << count) - 1);
}

GMON_INLINE int32_t gmon_signed_bits(uint32_t code, unsigned lowest, unsigned count)
{
	return (int32_t)(code << (32 - lowest - count)) >> (32 - count);
}

GMON_INLINE struct gmon_step gmon_step(enum gmon_step_kind kind, uint32_t first, uint32_t base,
				       int32_t offset)
{
	return (struct gmon_step){ .kind = (uint8_t)kind,
				   .size = 4,
				   .base = (uint8_t)base,
				   .first = (uint8_t)first,
				   .second = GMON_NO_REGISTER,
				   .offset = offset,
				   .advance = 0 };
}

GMON_INLINE struct gmon_step gmon_step_stops_if(bool stops)
{
	return gmon_step(stops ? GMON_STEP_STOPS : GMON_STEP_OTHER, GMON_NO_REGISTER,
			 GMON_NO_REGISTER, 0);
}

#endif
