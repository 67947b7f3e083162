/* SPDX-License-Identifier: MIT */
/* What an instruction of AArch64 or RISC-V does to a frame and to the flow, and nothing else. */
#ifndef GMON_UNWIND_RISC_DECODE_H
#define GMON_UNWIND_RISC_DECODE_H

#include "arch.h"

enum gmon_risc_kind {
	GMON_RISC_OTHER, /* also a conditional branch, since either way has the same frame */
	GMON_RISC_ADDS, /* first = base + offset */
	GMON_RISC_LOADS, /* first and second from base + offset; then base += advance */
	GMON_RISC_STORES,
	GMON_RISC_BRANCHES, /* by the offset, from the instruction's own address */
	GMON_RISC_JUMPS, /* to where the base says */
	GMON_RISC_CALLS,
	GMON_RISC_STOPS, /* a trap, or a change of the stack pointer that is not understood */
};

/* Registers have DWARF's numbers.  GMON_NO_REGISTER stands for none, and for a vector register. */
enum { GMON_NO_REGISTER = GMON_DWARF_PC };

struct gmon_risc_instruction {
	uint8_t kind, size, base, first, second;
	int32_t offset, advance;
};

/* Hook path.  It reads four bytes, which must be aligned as instructions are. */
struct gmon_risc_instruction gmon_risc_decode(const void *bytes);

GMON_INLINE uint32_t gmon_bits(uint32_t code, unsigned lowest, unsigned count)
{
	return code >> lowest & ((1u << count) - 1);
}

GMON_INLINE int32_t gmon_signed_bits(uint32_t code, unsigned lowest, unsigned count)
{
	return (int32_t)(code << (32 - lowest - count)) >> (32 - count);
}

GMON_INLINE struct gmon_risc_instruction
gmon_risc_instruction(enum gmon_risc_kind kind, uint32_t first, uint32_t base, int32_t offset)
{
	return (struct gmon_risc_instruction){ .kind = (uint8_t)kind,
					       .size = 4,
					       .base = (uint8_t)base,
					       .first = (uint8_t)first,
					       .second = GMON_NO_REGISTER,
					       .offset = offset,
					       .advance = 0 };
}

GMON_INLINE struct gmon_risc_instruction gmon_risc_stops_if(bool stops)
{
	return gmon_risc_instruction(stops ? GMON_RISC_STOPS : GMON_RISC_OTHER, GMON_NO_REGISTER,
				     GMON_NO_REGISTER, 0);
}

#endif
