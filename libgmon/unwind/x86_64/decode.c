/* SPDX-License-Identifier: MIT */
#include "unwind/x86_64/decode.h"

#include "common/x86_encoding.h"

#define BIT(number) (1u << (number))

enum { NONE = GMON_X86_NO_REGISTER };

/* Where a ModRM byte's reg field chooses the operation. */
enum { ADD = 0, SUBTRACT = 5, COMPARE = 7, CALL = 2, JUMP = 4, PUSH = 6 };

/* Register numbers include the bits that a prefix adds. */
struct fields {
	struct encoding encoding;
	uint8_t reg, in_opcode;
	uint8_t rm; /* no register, if that operand is in memory */
	uint8_t base; /* no register, unless the address is only this and the displacement */
	int32_t displacement;
	const uint8_t *end;
};

/*
 * The integer registers that each opcode may write.  A capital stands for an operand of one byte.
 *
 *   -  none                   r  that of the reg field   e  that of the r/m field
 *   x  both of those          o  that of the opcode      a  %rax and %rdx
 *   s  those of strings       k  those of system calls   i  those of cpuid
 *   !  it traps, is privileged, or does something rare to the stack
 */
static const char plain_writes[16][17] = {
	"EeRraa--EeRraa--", /* 00 */
	"EeRraa--EeRraa--", /* 10 */
	"EeRraa--EeRraa--", /* 20 */
	"EeRraa----------", /* 30 */
	"----------------", /* 40 */
	"--------oooooooo", /* 50 */
	"---r-----r-r!!!!", /* 60 */
	"----------------", /* 70 */
	"Ee-e--XxEeRrer-e", /* 80 */
	"ooooooooaa-----a", /* 90 */
	"aa--ssss--ssssss", /* a0 */
	"OOOOOOOOoooooooo", /* b0 */
	"Ee!---Ee!-!!!!-!", /* c0 */
	"EeEe---a-------a", /* d0 */
	"sss-!!!!----!!!!", /* e0 */
	"-!--!-Ee--!!--Ee", /* f0 */
};

static const char writes_after_0f[16][17] = {
	"!k!!-k!!!!-!--!!", /* 00 */
	"----------------", /* 10 */
	"------------rr--", /* 20 */
	"!a!!!!-!--------", /* 30 */
	"rrrrrrrrrrrrrrrr", /* 40 */
	"r---------------", /* 50 */
	"----------------", /* 60 */
	"--------rr----e-", /* 70 */
	"----------------", /* 80 */
	"EEEEEEEEEEEEEEEE", /* 90 */
	"!!i-ee!!!!!eeeer", /* a0 */
	"Eererrrrr!eerrrr", /* b0 */
	"Xx---r-eoooooooo", /* c0 */
	"-------r--------", /* d0 */
	"----------------", /* e0 */
	"----------------", /* f0 */
};

static int32_t signed_number(const uint8_t *bytes, unsigned size)
{
	uint32_t value = 0, sign = UINT32_C(1) << (8 * size - 1);

	while (size--)
		value = value << 8 | bytes[size];
	return (int32_t)((value ^ sign) - sign);
}

static uint8_t extended(const struct fields *fields, unsigned bits, unsigned extension)
{
	return (uint8_t)((bits & 7) | (fields->encoding.rex & extension ? 8 : 0));
}

static void read_operands(struct fields *fields, const uint8_t *code)
{
	enum { PLAIN_MODE, BYTE_MODE, LONG_MODE, REGISTER_MODE };
	const struct encoding *encoding = &fields->encoding;
	const uint8_t *modrm = code + encoding->modrm_at;
	unsigned mode = *modrm >> 6;

	fields->reg = extended(fields, *modrm >> 3, REX_R);
	if (mode == REGISTER_MODE) {
		fields->rm = extended(fields, *modrm, REX_B);
		return;
	}

	/* The stack pointer's number announces a SIB byte, and there stands for no index. */
	const uint8_t *last = modrm + ((*modrm & 7) == GMON_RSP);

	if ((last != modrm && extended(fields, *last >> 3, REX_X) != GMON_RSP) ||
	    (mode == PLAIN_MODE && encoding->displacement_at) || encoding->has_segment ||
	    encoding->has_short_addresses)
		return;
	fields->base = extended(fields, *last, REX_B);
	if (mode != PLAIN_MODE)
		fields->displacement = signed_number(last + 1, mode == BYTE_MODE ? 1 : 4);
}

/* Without a REX prefix, the bytes 4 to 7 are the second ones of the first four registers. */
static unsigned byte_owner(const struct fields *fields, unsigned number)
{
	return !fields->encoding.rex && number < 8 ? number & 3 : number;
}

static unsigned registers_of(const struct fields *fields, char letter)
{
	switch (letter) {
	case 'r':
		return BIT(fields->reg);
	case 'e':
		return BIT(fields->rm);
	case 'x':
		return BIT(fields->reg) | BIT(fields->rm);
	case 'o':
		return BIT(fields->in_opcode);
	case 'R':
		return BIT(byte_owner(fields, fields->reg));
	case 'E':
		return BIT(byte_owner(fields, fields->rm));
	case 'X':
		return BIT(byte_owner(fields, fields->reg)) | BIT(byte_owner(fields, fields->rm));
	case 'O':
		return BIT(byte_owner(fields, fields->in_opcode));
	case 'a':
		return BIT(GMON_RAX) | BIT(GMON_RDX);
	case 's':
		return BIT(GMON_RAX) | BIT(GMON_RCX) | BIT(GMON_RSI) | BIT(GMON_RDI);
	case 'k':
		return BIT(GMON_RAX) | BIT(GMON_RCX) | BIT(GMON_RDX) | BIT(GMON_R11);
	case 'i':
		return BIT(GMON_RAX) | BIT(GMON_RCX) | BIT(GMON_RDX) | BIT(GMON_RBX);
	default:
		return 0;
	}
}

static unsigned written_by_plain(const struct fields *fields)
{
	unsigned opcode = fields->encoding.opcode, operation = fields->reg & 7;
	unsigned written = registers_of(fields, plain_writes[opcode >> 4][opcode & 0xf]);

	if ((opcode & 0xfc) == 0x80 && operation == COMPARE)
		return 0;
	/* Two tests, two negations, and then products and quotients. */
	if ((opcode & 0xfe) == 0xf6)
		return operation < 2 ? 0 : operation < 4 ? written : registers_of(fields, 'a');
	/* An exchange of %rax with itself is the "nop". */
	if ((opcode & 0xf8) == 0x90)
		return fields->in_opcode == GMON_RAX ? 0 : written | BIT(GMON_RAX);
	return written;
}

static unsigned written_after_0f(const struct fields *fields)
{
	unsigned opcode = fields->encoding.opcode, row = opcode >> 4;
	unsigned written = registers_of(fields, writes_after_0f[row][opcode & 0xf]);
	bool repeats = fields->encoding.has_rep || fields->encoding.has_repne;

	/* Operations on masks take the places of conditional moves, and only one gives a number. */
	if (fields->encoding.is_vector && (row == 4 || row == 9))
		return opcode == 0x93 ? BIT(fields->reg) : 0;
	/* The prefix says whether these write a vector register. */
	if (opcode == 0x7e)
		return repeats ? 0 : written;
	if ((opcode & 0xfe) == 0x2c || (opcode & 0xfe) == 0x78)
		return repeats ? written : 0;
	/* A comparison and exchange. */
	if ((opcode & 0xfe) == 0xb0 || opcode == 0xc7)
		return written | registers_of(fields, 'a');
	return written;
}

static unsigned written_by(const struct fields *fields)
{
	enum { LOWEST_BIT = 0xf3, MULX = 0xf6, RORX = 0xf0 };
	unsigned opcode = fields->encoding.opcode;

	switch (fields->encoding.map) {
	case MAP_ONE_BYTE:
		return written_by_plain(fields);
	case MAP_0F:
		return written_after_0f(fields);
	case MAP_0F38:
		if (fields->encoding.is_vector && (opcode == LOWEST_BIT || opcode == MULX))
			return BIT(fields->encoding.vector_operand) |
			       (opcode == MULX ? BIT(fields->reg) : 0);
		return opcode >= 0xf0 ? BIT(fields->reg) : 0;
	default:
		/* Extractions, and comparisons of strings. */
		if ((opcode & 0xfc) == 0x14)
			return BIT(fields->rm);
		if ((opcode & 0xfd) == 0x61)
			return BIT(GMON_RCX);
		return opcode == RORX ? BIT(fields->reg) : 0;
	}
}

static struct gmon_x86_instruction moving(enum gmon_x86_effect effect, unsigned data, unsigned base,
					  int32_t amount)
{
	return (struct gmon_x86_instruction){ .effect = (uint8_t)effect,
					      .data = (uint8_t)data,
					      .base = (uint8_t)base,
					      .amount = amount };
}

static struct gmon_x86_instruction simply(enum gmon_x86_effect effect, int32_t amount)
{
	return moving(effect, NONE, NONE, amount);
}

/* An immediate operand, or the distance of a branch. */
static int32_t last_number(const struct fields *fields, unsigned size)
{
	return signed_number(fields->end - size, size);
}

/* For the moves and sums that could carry an address on the stack. */
static struct gmon_x86_instruction decode_wide(const struct fields *fields)
{
	bool has_register = fields->rm != NONE, has_place = fields->base != NONE;
	unsigned opcode = fields->encoding.opcode, operation = fields->reg & 7;

	if ((opcode == 0x81 || opcode == 0x83) && has_register &&
	    (operation == ADD || operation == SUBTRACT)) {
		uint32_t amount = (uint32_t)last_number(fields, opcode == 0x81 ? 4 : 1);

		return moving(GMON_X86_ADDS, fields->rm, fields->rm,
			      (int32_t)(operation == ADD ? amount : -amount));
	}
	if (opcode == 0x89 && has_register)
		return moving(GMON_X86_ADDS, fields->rm, fields->reg, 0);
	if (opcode == 0x8b && has_register)
		return moving(GMON_X86_ADDS, fields->reg, fields->rm, 0);
	if (opcode == 0x89 && has_place)
		return moving(GMON_X86_STORES, fields->reg, fields->base, fields->displacement);
	if (opcode == 0x8b && has_place)
		return moving(GMON_X86_LOADS, fields->reg, fields->base, fields->displacement);
	if (opcode == 0x8d && has_place)
		return moving(GMON_X86_ADDS, fields->reg, fields->base, fields->displacement);
	return simply(GMON_X86_OTHER, 0);
}

static struct gmon_x86_instruction decode_indirect(const struct fields *fields)
{
	switch (fields->reg & 7) {
	case CALL:
		return simply(GMON_X86_CALLS, 0);
	case JUMP:
		return simply(fields->encoding.is_relative ? GMON_X86_RETURNS : GMON_X86_STOPS, 0);
	case PUSH:
		return moving(GMON_X86_PUSHES, fields->rm, NONE, 0);
	default:
		return simply((fields->reg & 7) < CALL ? GMON_X86_OTHER : GMON_X86_STOPS, 0);
	}
}

static struct gmon_x86_instruction decode_plain(const struct fields *fields)
{
	unsigned opcode = fields->encoding.opcode;

	if ((opcode & 0xf0) == 0x50)
		return moving(opcode & 8 ? GMON_X86_POPS : GMON_X86_PUSHES, fields->in_opcode, NONE,
			      0);
	switch (opcode) {
	case 0x68:
	case 0x6a:
	case 0x9c:
		return simply(GMON_X86_PUSHES, 0);
	case 0x9d:
		return simply(GMON_X86_POPS, 0);
	case 0x8f:
		return moving(GMON_X86_POPS, fields->rm, NONE, 0);
	case 0xc3:
		return simply(GMON_X86_RETURNS, 0);
	case 0xc9:
		return simply(GMON_X86_LEAVES, 0);
	case 0xff:
		return decode_indirect(fields);
	default:
		return fields->encoding.rex & REX_W ? decode_wide(fields) :
						      simply(GMON_X86_OTHER, 0);
	}
}

static struct gmon_x86_instruction decode_branch(const struct fields *fields)
{
	int32_t distance = last_number(fields, fields->encoding.distance_size);
	unsigned opcode = fields->encoding.opcode;

	if (opcode == 0xe8)
		return simply(GMON_X86_CALLS, 0);
	return simply(opcode == 0xe9 || opcode == 0xeb ? GMON_X86_JUMPS : GMON_X86_MAY_JUMP,
		      distance);
}

static bool is_understood(const struct encoding *encoding)
{
	unsigned row = encoding->opcode >> 4, column = encoding->opcode & 0xf;

	if (encoding->map > MAP_0F)
		return encoding->map <= MAP_0F3A;
	return (encoding->map == MAP_0F ? writes_after_0f : plain_writes)[row][column] != '!';
}

struct gmon_x86_instruction gmon_x86_decode(const uint8_t *code, size_t room)
{
	struct gmon_x86_instruction instruction = simply(GMON_X86_OTHER, 0);
	struct fields fields = { .rm = NONE, .base = NONE };
	const struct encoding *encoding = &fields.encoding;

	if (!gmon_encoding_read(&fields.encoding, code, room) || !is_understood(encoding))
		return simply(GMON_X86_STOPS, 0);
	fields.end = code + encoding->size;
	fields.in_opcode = extended(&fields, encoding->opcode, REX_B);
	if (encoding->modrm_at)
		read_operands(&fields, code);
	if (encoding->distance_size)
		instruction = decode_branch(&fields);
	else if (encoding->map == MAP_ONE_BYTE)
		instruction = decode_plain(&fields);
	if (instruction.effect == GMON_X86_OTHER)
		instruction.written = (uint16_t)written_by(&fields);
	else if (encoding->has_short_operands && !(encoding->rex & REX_W))
		instruction.effect = GMON_X86_STOPS;
	instruction.size = encoding->size;
	return instruction;
}
