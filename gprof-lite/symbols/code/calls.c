/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/code/calls.h"

#include "base/bytes.h"

enum { LONGEST_CALL = 8 };

/* The bytes of code that end at an address. */
struct code {
	const struct object *object;
	const uint8_t *end;
	uint64_t address;
};

static const struct call_instruction no_call = { CALL_NONE, 0 }, indirect = { CALL_INDIRECT, 0 };

static struct call_instruction direct(const struct code *code, uint64_t target)
{
	if (code->object->target.address_size == sizeof(uint32_t))
		target = (uint32_t)target;
	return object_code_at(code->object, target) ?
		       (struct call_instruction){ CALL_DIRECT, target } :
		       no_call;
}

static uint32_t bits(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static uint32_t word_before(const struct code *code, int distance)
{
	return (uint32_t)bytes_load(code->end - distance, 4, false);
}

/* The length of an instruction that has one opcode byte and then an operand. */
static int x86_length(const uint8_t *start, int available)
{
	enum { REGISTER = 3, HAS_INDEX = 4, NO_BASE = 5 };
	uint32_t mode = bits(start[1], 6, 2), base = bits(start[1], 0, 3);
	int length = 2;

	if (mode == REGISTER)
		return length;
	if (base == HAS_INDEX && ++length <= available)
		base = bits(start[2], 0, 3);
	return length + (mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0);
}

enum { CALL_RELATIVE = 0xe8, GROUP_5 = 0xff, OPERATION_CALL = 2 };

/* Bit i is set if an opcode of a call lies near enough before end + i. */
static uint32_t x86_candidates(const uint8_t *end, unsigned count)
{
	enum { RELATIVE_LENGTH = 1 << 5, LENGTHS_2_TO_7 = 0xfc };
	const uint8_t *start = end - LONGEST_CALL;
	uint64_t ends = 0;

	for (unsigned i = 1; i + 2 < LONGEST_CALL + count; i++)
		ends |= (uint64_t)((start[i] == CALL_RELATIVE) * RELATIVE_LENGTH |
				   ((start[i] == GROUP_5) &
				    (bits(start[i + 1], 3, 3) == OPERATION_CALL)) *
					   LENGTHS_2_TO_7)
			<< i;
	return (uint32_t)(ends >> LONGEST_CALL);
}

static struct call_instruction x86_call(const struct code *code)
{
	enum { FROM_RIP = 0x15 };
	uint64_t distance = sign_extend(word_before(code, 4), 32);
	struct call_instruction call = code->end[-5] == CALL_RELATIVE ?
					       direct(code, code->address + distance) :
					       no_call;

	for (int length = 7; !call.kind && length >= 2; length--) {
		const uint8_t *start = code->end - length;

		if (*start != GROUP_5 || bits(start[1], 3, 3) != OPERATION_CALL ||
		    x86_length(start, length) != length)
			continue;
		call = indirect;
		if (length >= 6)
			call.target = distance +
				      (start[1] == FROM_RIP && code->object->cpu == CPU_X86_64 ?
					       code->address :
					       0);
	}
	return call;
}

static struct call_instruction thumb_call(const struct code *code)
{
	uint32_t first = word_before(code, 4) & 0xffff, second = word_before(code, 4) >> 16;
	uint32_t sign = bits(first, 10, 1);
	uint32_t distance = sign << 24 | (uint32_t)(bits(second, 13, 1) == sign) << 23 |
			    (uint32_t)(bits(second, 11, 1) == sign) << 22 |
			    bits(first, 0, 10) << 12 | bits(second, 0, 11) << 1;
	bool stays_thumb = bits(second, 12, 1);

	if ((first & 0xf800) == 0xf000 && (second & 0xc000) == 0xc000)
		return direct(code, (code->address & (stays_thumb ? ~UINT64_C(0) : ~UINT64_C(3))) +
					    sign_extend(distance, 25));
	return (second & 0xff87) == 0x4780 ? indirect : no_call;
}

/* A program may have both instruction sets, and few words are calls in either. */
static struct call_instruction arm_call(const struct code *code)
{
	struct call_instruction call = thumb_call(code);
	uint32_t word = word_before(code, 4);
	uint64_t target = code->address + 4 + sign_extend(word << 2, 26);

	if (call.kind || code->address % 4)
		return call;
	if ((word & 0xfe000000) == 0xfa000000)
		return direct(code, target + (bits(word, 24, 1) << 1));
	if ((word & 0x0f000000) == 0x0b000000)
		return direct(code, target);
	return (word & 0x0ffffff0) == 0x012fff30 ? indirect : no_call;
}

static struct call_instruction aarch64_call(const struct code *code)
{
	uint32_t word = word_before(code, 4);

	if ((word & 0xfc000000) == 0x94000000)
		return direct(code, code->address - 4 + sign_extend(word << 2, 28));
	/* blr, also with pointer authentication. */
	return (word & 0xfefff000) == 0xd63f0000 ? indirect : no_call;
}

static struct call_instruction powerpc_call(const struct code *code)
{
	uint32_t word = (uint32_t)bytes_load(code->end - 4, 4, code->object->target.big_endian);

	if ((word & 0xfc000003) == 0x48000001)
		return direct(code, code->address - 4 + sign_extend(word & ~3U, 26));
	/* bctrl and blrl. */
	return (word & 0xfc0003ff) == 0x4c000021 ? indirect : no_call;
}

static struct call_instruction riscv_call(const struct code *code)
{
	enum { JAL_RA = 0x0ef, JALR_RA = 0x0e7, AUIPC = 0x17 };
	uint32_t word = word_before(code, 4), before = word_before(code, 8), half = word >> 16;

	if (bits(word, 0, 12) == JAL_RA)
		return direct(code, code->address - 4 +
					    sign_extend(bits(word, 31, 1) << 20 |
								bits(word, 12, 8) << 12 |
								bits(word, 20, 1) << 11 |
								bits(word, 21, 10) << 1,
							21));
	if (bits(word, 0, 15) != JALR_RA)
		return (half & 0xf07f) == 0x9002 && bits(half, 7, 5) ? indirect : no_call;
	if (bits(before, 0, 7) != AUIPC || bits(before, 7, 5) != bits(word, 15, 5))
		return indirect;
	return direct(code, code->address - 8 + sign_extend(before & 0xfffff000, 32) +
				    sign_extend(word >> 20, 12));
}

static const struct {
	struct call_instruction (*decode)(const struct code *code);
	unsigned alignment;
} decoders[] = {
	[CPU_X86] = { x86_call, 1 },	     [CPU_X86_64] = { x86_call, 1 },
	[CPU_ARM] = { arm_call, 2 },	     [CPU_AARCH64] = { aarch64_call, 4 },
	[CPU_POWERPC] = { powerpc_call, 4 }, [CPU_RISCV] = { riscv_call, 2 },
};

static const struct section *readable_before(const struct object *object, uint64_t address)
{
	const struct section *section = object_code_at(object, address - 1);

	return section && section->bytes && decoders[object->cpu].decode ? section : NULL;
}

bool calls_are_known(const struct object *object, uint64_t address)
{
	return readable_before(object, address);
}

struct call_instruction call_ending_at(const struct object *object, uint64_t address)
{
	const struct section *section = readable_before(object, address);

	if (!section || (address & (decoders[object->cpu].alignment - 1)))
		return no_call;

	uint64_t offset = address - section->low;
	uint8_t padded[LONGEST_CALL] = { 0 };
	struct code code = { object, section->bytes + offset, address };

	if (offset < LONGEST_CALL) {
		memcpy(padded + LONGEST_CALL - offset, section->bytes, (size_t)offset);
		code.end = padded + LONGEST_CALL;
	}
	return decoders[object->cpu].decode(&code);
}

uint32_t calls_ending_from(const struct object *object, uint64_t address, unsigned count,
			   struct call_instruction *calls)
{
	const struct section *section = readable_before(object, address);
	uint32_t left = (1U << count) - 1, found = 0;

	if (section && decoders[object->cpu].decode == x86_call &&
	    address - section->low >= LONGEST_CALL && section->high - address >= count)
		left &= x86_candidates(section->bytes + (address - section->low), count);
	for (; left; left &= left - 1) {
		int i = __builtin_ctz(left);

		calls[i] = call_ending_at(object, address + (unsigned)i);
		found |= (uint32_t)(calls[i].kind != CALL_NONE) << i;
	}
	return found;
}
