/* SPDX-License-Identifier: MIT */
#include "scan/decoder.h"

#include <capstone.h>
#include <string.h>

#include "common/x86_encoding.h"

bool decoder_init(struct decoder *decoder)
{
	return !cs_open(CS_ARCH_X86, CS_MODE_64, &decoder->capstone) &&
	       !cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON) &&
	       (decoder->meaning = cs_malloc(decoder->capstone));
}

void decoder_fini(struct decoder *decoder)
{
	cs_free(decoder->meaning, 1);
	cs_close(&decoder->capstone);
}

static bool capstone_takes_all(struct decoder *decoder, const uint8_t *bytes, size_t size)
{
	uint64_t address = 0;

	return cs_disasm_iter(decoder->capstone, &bytes, &size, &address, decoder->meaning) &&
	       !size;
}

/*
 * Capstone 4 takes the rounding mode of an EVEX instruction for one more byte, though it is in the
 * prefix.  So it is shown the same instruction with the usual rounding, where those bits give the
 * width: that of a whole vector, or of a scalar.
 */
static bool capstone_knows(struct decoder *decoder, const uint8_t *bytes,
			   const struct encoding *encoding)
{
	enum { REGISTER_MODE = 0xc0, ROUNDS = 0x10, WIDTH_BITS = 0x60, FULL_WIDTH = 0x40 };
	size_t flags_at = encoding->evex_at + 2U;
	uint8_t copy[LONGEST_INSTRUCTION];

	if (!encoding->evex_at || bytes[encoding->modrm_at] < REGISTER_MODE ||
	    !(bytes[flags_at] & ROUNDS))
		return capstone_takes_all(decoder, bytes, encoding->size);
	memcpy(copy, bytes, encoding->size);
	copy[flags_at] = bytes[flags_at] & (uint8_t) ~(ROUNDS | WIDTH_BITS);
	if (capstone_takes_all(decoder, copy, encoding->size))
		return true;
	copy[flags_at] |= FULL_WIDTH;
	return capstone_takes_all(decoder, copy, encoding->size);
}

static bool is_relative(const cs_x86_op *operand)
{
	return operand->type == X86_OP_MEM &&
	       (operand->mem.base == X86_REG_RIP || operand->mem.base == X86_REG_EIP);
}

static int32_t displacement_of(const uint8_t *bytes, const struct encoding *encoding)
{
	int32_t displacement;

	memcpy(&displacement, bytes + encoding->displacement_at, sizeof(displacement));
	return displacement;
}

/* Whether Capstone knows the instruction, with the same length and the same use of %rip. */
static bool capstone_agrees(struct decoder *decoder, const uint8_t *bytes,
			    const struct encoding *encoding)
{
	const cs_x86 *x86 = &decoder->meaning->detail->x86;

	if (!capstone_knows(decoder, bytes, encoding))
		return false;
	for (size_t i = 0; i < x86->op_count; i++)
		if (is_relative(&x86->operands[i]))
			return encoding->is_relative &&
			       x86->operands[i].mem.disp == displacement_of(bytes, encoding);
	return !encoding->is_relative;
}

/* The opcodes with an escape have one row of branches, and the vector ones have none. */
static bool cannot_branch(const struct encoding *encoding)
{
	return encoding->is_vector || encoding->map > MAP_0F ||
	       (encoding->map == MAP_0F && encoding->modrm_at);
}

/* Capstone also calls those a no-op that later CPUs have given a meaning, such as rdssp. */
static bool is_no_op(const struct encoding *encoding)
{
	return encoding->map == MAP_0F ? encoding->opcode == 0x1f :
					 encoding->opcode == 0x90 && !(encoding->rex & REX_B);
}

static bool is_in_group(const struct decoder *decoder, unsigned group)
{
	return cs_insn_group(decoder->capstone, decoder->meaning, group);
}

static enum instruction_kind kind_of(const struct decoder *decoder, const struct encoding *encoding)
{
	bool is_direct = encoding->distance_size;

	switch (decoder->meaning->id) {
	case X86_INS_NOP:
		return is_no_op(encoding) ? FILLER : PLAIN;
	case X86_INS_ENDBR64:
		return LANDING;
	case X86_INS_CALL:
		return is_direct ? CALL : CALL_INDIRECT;
	case X86_INS_JMP:
		return is_direct ? JUMP : JUMP_INDIRECT;
	case X86_INS_RET:
		return RETURN;
	case X86_INS_UD2:
	case X86_INS_HLT:
		return TRAP;
	case X86_INS_JECXZ:
	case X86_INS_JRCXZ:
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
	case X86_INS_XBEGIN:
		return FIXED;
	default:
		if (is_in_group(decoder, CS_GRP_JUMP))
			return is_direct ? JUMP_IF : FIXED;
		return is_direct || is_in_group(decoder, CS_GRP_CALL) ||
				       is_in_group(decoder, CS_GRP_RET) ||
				       is_in_group(decoder, CS_GRP_INT) ||
				       is_in_group(decoder, CS_GRP_IRET) ?
			       FIXED :
			       PLAIN;
	}
}

static void add_number(struct decoded *decoded, int64_t number)
{
	if (decoded->numbers.length < MOST_NUMBERS)
		decoded->numbers.items[decoded->numbers.length++] = number;
}

/* A moved call has pushed its return address before it reads its operand. */
static bool calls_through_stack(const struct decoded *decoded, const cs_x86_op *operand)
{
	x86_reg base = operand->type == X86_OP_MEM ? operand->mem.base :
		       operand->type == X86_OP_REG ? operand->reg :
						     X86_REG_INVALID;

	return decoded->kind == CALL_INDIRECT && (base == X86_REG_RSP || base == X86_REG_ESP);
}

static void read_operands(const struct decoder *decoder, struct decoded *decoded)
{
	const cs_x86 *x86 = &decoder->meaning->detail->x86;

	for (size_t i = 0; i < x86->op_count; i++) {
		const cs_x86_op *operand = &x86->operands[i];

		if (calls_through_stack(decoded, operand))
			decoded->kind = FIXED;
		if (is_relative(operand)) {
			if (decoder->meaning->id == X86_INS_LEA)
				decoded->use = TAKES_ADDRESS;
			decoded->access_size = operand->size;
		} else if (operand->type == X86_OP_MEM) {
			add_number(decoded, operand->mem.disp);
		} else if (operand->type == X86_OP_IMM) {
			add_number(decoded, operand->imm);
		}
	}
}

static void read_displacement(struct decoded *decoded, const uint8_t *bytes,
			      const struct encoding *encoding, uint64_t address)
{
	enum { WIDEST_VECTOR = 64 };

	decoded->use = ACCESSES_MEMORY;
	decoded->target = address + encoding->size + (uint64_t)displacement_of(bytes, encoding);
	decoded->operand_at = encoding->displacement_at;
	decoded->access_size = WIDEST_VECTOR;
}

static void read_distance(struct decoded *decoded, const uint8_t *bytes,
			  const struct encoding *encoding, uint64_t address)
{
	int32_t distance = (bytes[encoding->size - 1] ^ 0x80) - 0x80; /* with its sign */

	if (encoding->distance_size == sizeof(distance))
		memcpy(&distance, bytes + encoding->size - sizeof(distance), sizeof(distance));
	decoded->use = BRANCHES_THERE;
	decoded->target = address + encoding->size + (uint64_t)distance;
}

bool decoder_read(struct decoder *decoder, struct decoded *decoded, const uint8_t *bytes,
		  size_t room, uint64_t address)
{
	struct encoding encoding;

	if (!gmon_encoding_read(&encoding, bytes, room))
		return false;

	bool is_known = capstone_agrees(decoder, bytes, &encoding);

	*decoded = (struct decoded){ .size = encoding.size,
				     .kind = is_known ? kind_of(decoder, &encoding) : FIXED };
	if (decoded->kind == FILLER)
		return true;
	if (encoding.is_relative)
		read_displacement(decoded, bytes, &encoding, address);
	if (encoding.distance_size)
		read_distance(decoded, bytes, &encoding, address);
	else if (is_known)
		read_operands(decoder, decoded);
	else if (encoding.displacement_at && !encoding.is_relative)
		add_number(decoded, displacement_of(bytes, &encoding));
	/* With an address-size prefix, the operand's address is cut to 32 bits. */
	if (encoding.is_relative && encoding.has_short_addresses)
		decoded->kind = FIXED;
	return is_known || cannot_branch(&encoding);
}
