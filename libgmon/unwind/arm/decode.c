/* SPDX-License-Identifier: MIT */
/* The encodings are those of chapters A5 and A6 of the ARMv7-A Architecture Reference Manual. */
#include "unwind/arm/decode.h"

#include "arch.h"

enum { SP = GMON_DWARF_SP, LR = GMON_DWARF_LINK, PC = GMON_DWARF_PC, ALWAYS = 0xe, WORD = 4 };

typedef struct gmon_instruction instruction;

static uint32_t bits(uint32_t code, unsigned lowest, unsigned count)
{
	return code >> lowest & ((1u << count) - 1);
}

static int32_t with_sign(uint32_t value, unsigned count)
{
	return (int32_t)(value << (32 - count)) >> (32 - count);
}

static uint32_t rotate_right(uint32_t value, unsigned count)
{
	return value >> count | value << (32 - count) % 32;
}

static instruction only(enum gmon_effect effect, int32_t amount)
{
	return (instruction){ .effect = effect, .amount = amount };
}

static instruction jump(uint32_t source)
{
	return (instruction){ .effect = GMON_JUMPS, .source = (uint8_t)source };
}

static instruction add(uint32_t target, uint32_t source, uint32_t amount, bool subtracts)
{
	return (instruction){ .effect = target == PC ? GMON_JUMPS : GMON_ADDS,
			      .target = (uint8_t)target,
			      .source = (uint8_t)source,
			      .amount = (int32_t)(subtracts ? -amount : amount) };
}

/* With no size, the registers take a word each. */
static instruction transfer(bool pops, uint32_t registers, uint32_t size)
{
	return (instruction){ .effect = pops ? GMON_POPS : GMON_PUSHES,
			      .registers = (uint16_t)registers,
			      .amount = size ? (int32_t)size :
					       WORD * __builtin_popcount(registers) };
}

static instruction if_condition(instruction decoded)
{
	decoded.has_condition = true;
	return decoded;
}

/* Decodes the instructions that are the same in wide Thumb and in ARM without a condition. */
static instruction decode_common(uint32_t code)
{
	if ((code & 0x0fff0000) == 0x092d0000 || (code & 0x0fff0000) == 0x08bd0000)
		return transfer(bits(code, 20, 1), bits(code, 0, 16), 0);
	if ((code & 0x0fbf0e00) == 0x0d2d0a00 || (code & 0x0fbf0e00) == 0x0cbd0a00)
		return add(SP, SP, WORD * bits(code, 0, 8), !bits(code, 20, 1));
	return only(GMON_NO_EFFECT, 0);
}

/* An addition to pc has no effect here, since the next instruction is one of its targets. */
static instruction decode_arm(uint32_t code)
{
	uint32_t target = bits(code, 12, 4), source = bits(code, 16, 4);

	if (bits(code, 28, 4) > ALWAYS)
		return only(bits(code, 25, 3) == 5 ? GMON_CALLS : GMON_NO_EFFECT, 0);
	if (bits(code, 24, 4) == 0xb || (code & 0x0ffffff0) == 0x012fff30)
		return only(GMON_CALLS, 0);
	if (bits(code, 24, 4) == 0xa)
		return only(GMON_BRANCHES, 2 * WORD + WORD * with_sign(bits(code, 0, 24), 24));
	if ((code & 0x0ffffff0) == 0x012fff10)
		return jump(bits(code, 0, 4));
	if ((code & 0x0fff0ff0) == 0x01a00000)
		return add(target, bits(code, 0, 4), 0, false);
	if (bits(code, 21, 7) == 0x14 || bits(code, 21, 7) == 0x12)
		return add(target, source, rotate_right(bits(code, 0, 8), 2 * bits(code, 8, 4)),
			   bits(code, 22, 1));
	if (bits(code, 16, 12) == 0x52d || bits(code, 16, 12) == 0x49d)
		return transfer(bits(code, 20, 1), 1u << target, bits(code, 0, 12));
	if ((code & 0x0fff00f0) == 0x016d00f0 || (code & 0x0fff00f0) == 0x00cd00d0)
		return transfer(!bits(code, 5, 1), 3u << target,
				bits(code, 8, 4) << 4 | bits(code, 0, 4));
	if ((code & 0x0c50f000) == 0x0410f000)
		return jump(source);
	return decode_common(code);
}

static instruction decode_narrow(uint32_t code)
{
	uint32_t low = bits(code, 0, 8), top = bits(code, 8, 8);

	if ((top & 0xfe) == 0xb4 || (top & 0xfe) == 0xbc)
		return transfer(top & 8, low | (top & 1) << (top & 8 ? PC : LR), 0);
	if (top == 0xb0)
		return add(SP, SP, WORD * bits(low, 0, 7), low >> 7);
	if ((top & 0xf8) == 0xa8)
		return add(top & 7, SP, WORD * low, false);
	if ((top & 0xf0) == 0x30)
		return add(top & 7, top & 7, low, top & 8);
	if (top == 0x46)
		return add((low >> 7) << 3 | (low & 7), bits(low, 3, 4), 0, false);
	if (top == 0x47)
		return low >> 7 ? only(GMON_CALLS, 0) : jump(bits(low, 3, 4));
	if ((top & 0xf8) == 0xe0)
		return only(GMON_BRANCHES, WORD + 2 * with_sign(bits(code, 0, 11), 11));
	if (top >= 0xd0 && top < 0xd0 + ALWAYS)
		return if_condition(only(GMON_BRANCHES, WORD + 2 * with_sign(low, 8)));
	if ((top & 0xf5) == 0xb1)
		return if_condition(only(GMON_BRANCHES,
					 (int32_t)(WORD + 2 * (bits(code, 9, 1) << 5 | low >> 3))));
	if (top == 0xbf && (low & 0xf))
		return only(GMON_SKIPS, 4 - __builtin_ctz(low));
	return only(GMON_NO_EFFECT, 0);
}

static instruction decode_wide_branch(uint32_t code)
{
	uint32_t sign = bits(code, 26, 1), first = bits(code, 13, 1), second = bits(code, 11, 1);
	uint32_t low = bits(code, 0, 11);

	if (bits(code, 14, 1))
		return only(GMON_CALLS, 0);
	if (bits(code, 12, 1))
		return only(GMON_BRANCHES,
			    WORD + 2 * with_sign(sign << 23 | (uint32_t)(first == sign) << 22 |
							 (uint32_t)(second == sign) << 21 |
							 bits(code, 16, 10) << 11 | low,
						 24));
	if (bits(code, 22, 4) >= ALWAYS)
		return only(GMON_NO_EFFECT, 0);
	return if_condition(
		only(GMON_BRANCHES, WORD + 2 * with_sign(sign << 19 | second << 18 | first << 17 |
								 bits(code, 16, 6) << 11 | low,
							 20)));
}

/* A constant that repeats its byte is no size of a frame. */
static uint32_t expand_constant(uint32_t constant)
{
	return constant >> 10 ? rotate_right(0x80 | bits(constant, 0, 7), constant >> 7) :
				bits(constant, 0, 8);
}

static instruction decode_wide(uint32_t code)
{
	uint32_t first = code >> 16, target = bits(code, 8, 4), loaded = bits(code, 12, 4);
	uint32_t constant = bits(code, 26, 1) << 11 | bits(code, 12, 3) << 8 | bits(code, 0, 8);
	uint32_t arithmetic = first & 0xfbe0;

	if ((code & 0xf8008000) == 0xf0008000)
		return decode_wide_branch(code);
	if ((arithmetic == 0xf100 || arithmetic == 0xf1a0) && target != PC)
		return add(target, first & 0xf, expand_constant(constant), first & 0x80);
	if (arithmetic == 0xf200 || arithmetic == 0xf2a0)
		return add(target, first & 0xf, constant, first & 0x80);
	if ((code & 0xffff0f00) == 0xf84d0d00 || (code & 0xffff0f00) == 0xf85d0b00)
		return transfer(first & 0x10, 1u << loaded, bits(code, 0, 8));
	if (first == 0xe96d || first == 0xe8fd)
		return transfer(first & 0x10, 1u << loaded | 1u << target, WORD * bits(code, 0, 8));
	if ((code & 0xfff0ffe0) == 0xe8d0f000 || (code & 0xff70f000) == 0xf850f000)
		return jump(0);
	return code >> 28 == ALWAYS ? decode_common(code) : only(GMON_NO_EFFECT, 0);
}

struct gmon_instruction gmon_decode(const void *code, bool is_thumb)
{
	const uint16_t *halves = code;
	bool is_narrow = is_thumb && *halves < 0xe800;
	instruction decoded = is_narrow ? decode_narrow(*halves) :
			      is_thumb	? decode_wide((uint32_t)halves[0] << 16 | halves[1]) :
					  decode_arm((uint32_t)halves[1] << 16 | halves[0]);

	decoded.size = is_narrow ? 2 : WORD;
	decoded.has_condition |= !is_thumb && halves[1] >> 12 < ALWAYS;
	return decoded;
}
