/* SPDX-License-Identifier: MIT */
/* The encodings are those of chapter C4 of the Arm Architecture Reference Manual. */
#include "unwind/risc/decode.h"

enum { SP = GMON_DWARF_SP, ZERO = 31, WORD = 8 };

GMON_INLINE uint8_t general(uint32_t number, bool is_whole)
{
	return is_whole && number != ZERO ? (uint8_t)number : GMON_NO_REGISTER;
}

/* Of the two bits of a mode, the low one writes back and the high one adds before. */
GMON_INLINE struct gmon_risc_instruction transfer(uint32_t code, bool is_whole, uint32_t mode,
						  int32_t amount)
{
	struct gmon_risc_instruction instruction =
		gmon_risc_instruction(gmon_bits(code, 22, 1) ? GMON_RISC_LOADS : GMON_RISC_STORES,
				      general(gmon_bits(code, 0, 5), is_whole),
				      gmon_bits(code, 5, 5), mode == 1 ? 0 : amount);

	instruction.advance = mode & 1 ? amount : 0;
	return instruction;
}

GMON_INLINE struct gmon_risc_instruction transfer_pair(uint32_t code)
{
	uint32_t width = gmon_bits(code, 30, 2);
	bool is_vector = gmon_bits(code, 26, 1), is_whole = !is_vector && width == 2;

	if (!is_vector && !is_whole)
		return gmon_risc_stops_if(gmon_bits(code, 23, 1) && gmon_bits(code, 5, 5) == SP);

	struct gmon_risc_instruction instruction =
		transfer(code, is_whole, gmon_bits(code, 23, 2),
			 gmon_signed_bits(code, 15, 7) * (is_vector ? 4 << width : WORD));

	instruction.second = general(gmon_bits(code, 10, 5), is_whole);
	return instruction;
}

GMON_INLINE struct gmon_risc_instruction load_or_store(uint32_t code)
{
	bool is_whole = (code & 0xc4800000) == 0xc0000000;

	if ((code & 0x3a000000) == 0x28000000)
		return transfer_pair(code);
	if ((code & 0x3b000000) == 0x39000000)
		return transfer(code, is_whole, 0, WORD * (int32_t)gmon_bits(code, 10, 12));
	if ((code & 0x3b200000) == 0x38000000)
		return transfer(code, is_whole, gmon_bits(code, 10, 2),
				gmon_signed_bits(code, 12, 9));
	/* Some of the rest write back. */
	return gmon_risc_stops_if(gmon_bits(code, 5, 5) == SP);
}

GMON_INLINE struct gmon_risc_instruction flow(uint32_t code)
{
	bool is_conditional = gmon_bits(code, 25, 6) == 0x2a || gmon_bits(code, 26, 5) == 0x0d;

	if (code >> 26 == 5)
		return gmon_risc_instruction(GMON_RISC_BRANCHES, 0, 0,
					     4 * gmon_signed_bits(code, 0, 26));
	if ((code & 0xffbffc1f) == 0xd61f0000)
		return gmon_risc_instruction(GMON_RISC_JUMPS, 0, gmon_bits(code, 5, 5), 0);
	/* bl, and blr with or without authentication */
	if (code >> 26 == 0x25 || (code & 0xfefff000) == 0xd63f0000)
		return gmon_risc_instruction(GMON_RISC_CALLS, 0, 0, 0);
	/* retaa and retab */
	if ((code & 0xfffffbff) == 0xd65f0bff)
		return gmon_risc_instruction(GMON_RISC_JUMPS, 0, GMON_DWARF_LINK, 0);
	/* Hints, barriers and moves of system registers go straight on. */
	return gmon_risc_stops_if(!is_conditional && code >> 22 != 0x354);
}

GMON_HOOK_PATH struct gmon_risc_instruction gmon_risc_decode(const void *bytes)
{
	uint32_t code = *(const uint32_t *)bytes, target = gmon_bits(code, 0, 5);
	int32_t amount = (int32_t)(gmon_bits(code, 10, 12) << 12 * gmon_bits(code, 22, 1));

	if ((code & 0xbf800000) == 0x91000000)
		return gmon_risc_instruction(GMON_RISC_ADDS, target, gmon_bits(code, 5, 5),
					     gmon_bits(code, 30, 1) ? -amount : amount);
	if ((code & 0x0a000000) == 0x08000000)
		return load_or_store(code);
	if (gmon_bits(code, 26, 3) == 5)
		return flow(code);
	/* Where an instruction sets flags, that number is the zero register's. */
	return gmon_risc_stops_if(code >> 16 == 0 || (target == SP && !gmon_bits(code, 29, 1)));
}
