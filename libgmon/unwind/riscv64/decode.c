/* SPDX-License-Identifier: MIT */
/* The encodings are those of RV64I and of the C extension, in the RISC-V Instruction Set Manual. */
#include "unwind/risc/decode.h"

enum { SP = GMON_DWARF_SP, FIRST_OF_EIGHT = 8 };

/* Instructions of four bytes, as function << 7 | opcode. */
enum { LD = 3 << 7 | 0x03, ADDI = 0x13, SD = 3 << 7 | 0x23, JALR = 0x67, TRAP = 0x73 };
enum { STORE = 0x23, STORE_FLOAT = 0x27, BRANCH = 0x63, JAL = 0x6f };

/* Compressed instructions, as function << 2 | quadrant. */
enum {
	C_ADDI4SPN = 0,
	C_ADDI = 1,
	C_LUI = 3 << 2 | 1,
	C_LDSP = 3 << 2 | 2,
	C_REGISTERS = 4 << 2 | 2,
	C_J = 5 << 2 | 1,
	C_SDSP = 7 << 2 | 2,
};

/* Moves a field of an instruction to its place in a constant. */
GMON_INLINE int32_t field(uint32_t code, unsigned lowest, unsigned count, unsigned place)
{
	return (int32_t)(gmon_bits(code, lowest, count) << place);
}

GMON_INLINE int32_t sign(uint32_t code, unsigned bit, unsigned place)
{
	return -field(code, bit, 1, place);
}

GMON_INLINE struct gmon_risc_instruction wide(uint32_t code)
{
	uint32_t opcode = gmon_bits(code, 0, 7), operation = gmon_bits(code, 12, 3) << 7 | opcode;
	uint32_t target = gmon_bits(code, 7, 5), base = gmon_bits(code, 15, 5);
	bool has_target = opcode != STORE && opcode != STORE_FLOAT && opcode != BRANCH;

	if (operation == ADDI || operation == LD)
		return gmon_risc_instruction(operation == LD ? GMON_RISC_LOADS : GMON_RISC_ADDS,
					     target, base, gmon_signed_bits(code, 20, 12));
	if (operation == SD)
		return gmon_risc_instruction(GMON_RISC_STORES, gmon_bits(code, 20, 5), base,
					     32 * gmon_signed_bits(code, 25, 7) + (int32_t)target);
	if (operation == JALR && !target)
		return gmon_risc_instruction(GMON_RISC_JUMPS, 0, base, 0);
	if (opcode == JAL && !target)
		return gmon_risc_instruction(GMON_RISC_BRANCHES, 0, 0,
					     sign(code, 31, 20) + field(code, 12, 8, 12) +
						     field(code, 20, 1, 11) +
						     field(code, 21, 10, 1));
	if (operation == JALR || opcode == JAL)
		return gmon_risc_instruction(GMON_RISC_CALLS, 0, 0, 0);
	return gmon_risc_stops_if(opcode == TRAP || (has_target && target == SP));
}

GMON_INLINE struct gmon_risc_instruction between_registers(uint32_t code)
{
	uint32_t target = gmon_bits(code, 7, 5), source = gmon_bits(code, 2, 5);

	/* c.add, or else c.jalr or c.ebreak */
	if (gmon_bits(code, 12, 1))
		return source ? gmon_risc_stops_if(target == SP) :
				gmon_risc_instruction(GMON_RISC_CALLS, 0, 0, 0);
	return source ? gmon_risc_instruction(GMON_RISC_ADDS, target, source, 0) :
			gmon_risc_instruction(GMON_RISC_JUMPS, 0, target, 0);
}

GMON_INLINE struct gmon_risc_instruction narrow(uint32_t code)
{
	uint32_t operation = gmon_bits(code, 13, 3) << 2 | gmon_bits(code, 0, 2);
	uint32_t target = gmon_bits(code, 7, 5);

	if (operation == C_ADDI4SPN && code)
		return gmon_risc_instruction(GMON_RISC_ADDS, FIRST_OF_EIGHT + gmon_bits(code, 2, 3),
					     SP,
					     field(code, 7, 4, 6) + field(code, 11, 2, 4) +
						     field(code, 5, 1, 3) + field(code, 6, 1, 2));
	if (operation == C_ADDI)
		return gmon_risc_instruction(GMON_RISC_ADDS, target, target,
					     sign(code, 12, 5) + field(code, 2, 5, 0));
	if (operation == C_LUI && target == SP)
		return gmon_risc_instruction(GMON_RISC_ADDS, SP, SP,
					     sign(code, 12, 9) + field(code, 3, 2, 7) +
						     field(code, 5, 1, 6) + field(code, 2, 1, 5) +
						     field(code, 6, 1, 4));
	if (operation == C_LDSP)
		return gmon_risc_instruction(GMON_RISC_LOADS, target, SP,
					     field(code, 2, 3, 6) + field(code, 12, 1, 5) +
						     field(code, 5, 2, 3));
	if (operation == C_SDSP)
		return gmon_risc_instruction(GMON_RISC_STORES, gmon_bits(code, 2, 5), SP,
					     field(code, 7, 3, 6) + field(code, 10, 3, 3));
	if (operation == C_J)
		return gmon_risc_instruction(GMON_RISC_BRANCHES, 0, 0,
					     sign(code, 12, 11) + field(code, 8, 1, 10) +
						     field(code, 9, 2, 8) + field(code, 6, 1, 7) +
						     field(code, 7, 1, 6) + field(code, 2, 1, 5) +
						     field(code, 11, 1, 4) + field(code, 3, 3, 1));
	return operation == C_REGISTERS ? between_registers(code) : gmon_risc_stops_if(!code);
}

GMON_HOOK_PATH struct gmon_risc_instruction gmon_risc_decode(const void *bytes)
{
	const uint16_t *halves = bytes;

	if (gmon_bits(*halves, 0, 2) == 3)
		return wide(halves[0] | (uint32_t)halves[1] << 16);

	struct gmon_risc_instruction instruction = narrow(*halves);

	instruction.size = 2;
	return instruction;
}
