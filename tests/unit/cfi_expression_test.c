/* SPDX-License-Identifier: MIT */
#include "unit.h"
#include "unwind/cfi_expression.h"

#define LIT(number) (GMON_OP_LIT0 + (number))
#define MINUS(number) GMON_OP_CONSTS, (0x80 - (number))
#define BYTES(...) (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ })
#define GIVES(value, ...) ck_assert_int_eq(value_of(BYTES(__VA_ARGS__)), value)
#define FAILS(outcome, ...) ck_assert_int_eq(evaluate(BYTES(__VA_ARGS__), NULL), outcome)

/* Register 0 has 100, and register 1 is not known. */
enum { STACK = 0x10000, IMAGE = 0x1000, BIAS = 0x800, WORD = sizeof(uintptr_t) };

static uintptr_t result;

/* Everything below twice the stack's address can be read, and each byte has its address. */
static const struct gmon_memory *numbered_memory(void)
{
	static _Alignas(uintptr_t) uint8_t bytes[2 * STACK];
	static struct gmon_buffer buffer;

	for (size_t i = 0; !buffer.size && i < sizeof(bytes); i++)
		bytes[i] = (uint8_t)i;
	buffer = gmon_buffer(bytes, sizeof(bytes));
	return &buffer.memory;
}

static enum gmon_outcome evaluate(const uint8_t *bytes, size_t size, const uintptr_t *operand)
{
	static const struct gmon_registers registers = { GMON_REGISTER_BIT(0) |
								 GMON_REGISTER_BIT(GMON_DWARF_SP),
							 { [0] = 100, [GMON_DWARF_SP] = STACK } };
	static const struct gmon_image image = { .code = { IMAGE, IMAGE + 256 }, .bias = BIAS };
	struct gmon_page_cache stack = { .memory = numbered_memory() };
	const struct gmon_cfi_scope scope = { &registers, &stack, &image };

	return gmon_cfi_evaluate((struct gmon_cfi_bytes){ .at = bytes, .end = bytes + size },
				 &scope, operand, &result);
}

static intptr_t value_of(const uint8_t *bytes, size_t size)
{
	ck_assert_int_eq(evaluate(bytes, size, NULL), GMON_FOUND);
	return (intptr_t)result;
}

TEST(constants_have_their_sizes_and_signs)
{
	GIVES(31, LIT(31));
	GIVES(0xfe, 0x08, 0xfe);
	GIVES(-2, 0x09, 0xfe);
	GIVES(0xff01, 0x0a, 1, 0xff);
	GIVES(-255, 0x0b, 1, 0xff);
	GIVES(0x04030201, 0x0c, 1, 2, 3, 4);
	GIVES(-32, 0x0d, 0xe0, 0xff, 0xff, 0xff);
	GIVES(0x0201, 0x0e, 1, 2, 0, 0, 0, 0, 0, 0);
	GIVES(-1, 0x0f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff);
	GIVES(12857, 0x10, 0xb9, 0x64);
	GIVES(-129, 0x11, 0xff, 0x7e);
}

TEST(arithmetic_takes_the_top_operand_second)
{
	GIVES(4, LIT(12), LIT(6), GMON_OP_AND);
	GIVES(14, LIT(12), LIT(6), GMON_OP_OR);
	GIVES(10, LIT(12), LIT(6), GMON_OP_XOR);
	GIVES(18, LIT(12), LIT(6), GMON_OP_PLUS);
	GIVES(6, LIT(12), LIT(6), GMON_OP_MINUS);
	GIVES(72, LIT(12), LIT(6), GMON_OP_MUL);
	GIVES(-2, MINUS(13), LIT(6), GMON_OP_DIV);
	GIVES(1, LIT(13), LIT(6), GMON_OP_MOD);
	GIVES(140, LIT(12), GMON_OP_PLUS_UCONST, 0x80, 1);
	GIVES(5, MINUS(5), GMON_OP_ABS);
	GIVES(-5, LIT(5), GMON_OP_NEG);
	GIVES(-6, LIT(5), GMON_OP_NOT);
	GIVES(48, LIT(12), LIT(2), GMON_OP_SHL);
	GIVES(INTPTR_MAX, MINUS(1), LIT(1), GMON_OP_SHR);
	GIVES(-3, MINUS(12), LIT(2), GMON_OP_SHRA);
}

TEST(arithmetic_never_traps)
{
	FAILS(GMON_NOT_FOUND, LIT(1), LIT(0), GMON_OP_DIV);
	FAILS(GMON_NOT_FOUND, LIT(1), LIT(0), GMON_OP_MOD);
	GIVES(INTPTR_MIN, MINUS(1), LIT(1), GMON_OP_SHR, GMON_OP_NOT, MINUS(1), GMON_OP_DIV);
	GIVES(0, LIT(1), GMON_OP_CONSTU, 64, GMON_OP_SHL);
	GIVES(0, MINUS(1), GMON_OP_CONSTU, 64, GMON_OP_SHR);
	GIVES(-1, MINUS(9), GMON_OP_CONSTU, 64, GMON_OP_SHRA);
}

TEST(comparisons_are_signed)
{
	/* For a first operand that is less, equal and greater. */
	static const uint8_t truths[][4] = { { GMON_OP_EQ, 0, 1, 0 }, { GMON_OP_NE, 1, 0, 1 },
					     { GMON_OP_LT, 1, 0, 0 }, { GMON_OP_LE, 1, 1, 0 },
					     { GMON_OP_GT, 0, 0, 1 }, { GMON_OP_GE, 0, 1, 1 } };

	for (size_t i = 0; i < sizeof(truths) / sizeof(*truths); i++) {
		GIVES(truths[i][1], MINUS(1), LIT(1), truths[i][0]);
		GIVES(truths[i][2], LIT(1), LIT(1), truths[i][0]);
		GIVES(truths[i][3], LIT(1), MINUS(1), truths[i][0]);
	}
}

TEST(operands_are_rearranged)
{
	GIVES(9, LIT(3), GMON_OP_DUP, GMON_OP_MUL);
	GIVES(1, LIT(1), LIT(2), GMON_OP_DROP, GMON_OP_NOP);
	GIVES(1, LIT(1), LIT(2), GMON_OP_OVER);
	GIVES(1, LIT(1), LIT(2), LIT(3), GMON_OP_PICK, 2);
	GIVES(4, LIT(1), LIT(5), GMON_OP_SWAP, GMON_OP_MINUS);
	GIVES(2, LIT(1), LIT(2), LIT(3), GMON_OP_ROT);
	GIVES(1, LIT(1), LIT(2), LIT(3), GMON_OP_ROT, GMON_OP_DROP);
	GIVES(3, LIT(1), LIT(2), LIT(3), GMON_OP_ROT, GMON_OP_DROP, GMON_OP_DROP);
}

TEST(the_cfa_can_be_the_first_operand)
{
	const uintptr_t cfa = 1000;

	ck_assert_int_eq(evaluate(BYTES(LIT(8), GMON_OP_MINUS), &cfa), GMON_FOUND);
	ck_assert_uint_eq(result, 992);
}

TEST(branches_go_both_ways)
{
	GIVES(1, LIT(1), GMON_OP_SKIP, 1, 0, LIT(2));
	GIVES(2, LIT(1), LIT(0), GMON_OP_BRA, 1, 0, LIT(2));
	/* It doubles 1 five times. */
	GIVES(32, LIT(1), LIT(5), GMON_OP_SWAP, LIT(2), GMON_OP_MUL, GMON_OP_SWAP, LIT(1),
	      GMON_OP_MINUS, GMON_OP_DUP, GMON_OP_BRA, 0xf6, 0xff, GMON_OP_DROP);
}

TEST(registers_must_be_known)
{
	GIVES(92, GMON_OP_BREG0, 0x78);
	GIVES(108, GMON_OP_BREGX, 0, 8);
	GIVES(200, GMON_OP_REG0, GMON_OP_REGX, 0, GMON_OP_PLUS);
	FAILS(GMON_LACKS_REGISTER, GMON_OP_BREG0 + 1, 0, GMON_OP_DEREF);
	FAILS(GMON_NOT_FOUND, GMON_OP_BREGX, 100, 0);
}

TEST(only_the_stack_and_the_image_are_read)
{
	enum { FROM_SP = GMON_OP_BREG0 + GMON_DWARF_SP };

	GIVES((intptr_t)0x1716151413121110, FROM_SP, 16, GMON_OP_DEREF);
	GIVES(0x090807, FROM_SP, 7, GMON_OP_DEREF_SIZE, 3);
	FAILS(GMON_NOT_FOUND, FROM_SP, 0, GMON_OP_DEREF_SIZE, WORD + 1);
	FAILS(GMON_NOT_FOUND, FROM_SP, 0, GMON_OP_DUP, GMON_OP_PLUS, GMON_OP_DEREF);
	FAILS(GMON_NOT_FOUND, LIT(8), GMON_OP_DEREF);

	const uint8_t in_image[WORD + 3] = { GMON_OP_ADDR, 5, (IMAGE - BIAS) >> 8,
					     [WORD + 1] = GMON_OP_DEREF_SIZE, 1 };

	ck_assert_int_eq(value_of(in_image, sizeof(in_image)), 5);
}

TEST(broken_expressions_fail)
{
	enum { CALL_FRAME_CFA = 0x9c };

	FAILS(GMON_NOT_FOUND, GMON_OP_NOP);
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_PLUS);
	FAILS(GMON_NOT_FOUND, LIT(1), LIT(1), GMON_OP_ROT);
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_PICK, 1);
	FAILS(GMON_NOT_FOUND, GMON_OP_CONSTU, 0x80);
	FAILS(GMON_NOT_FOUND, LIT(1), LIT(1), CALL_FRAME_CFA);
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_SKIP, 1, 0);
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_SKIP, 0xfb, 0xff);
	/* These loop for ever, and the second also grows. */
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_SKIP, 0xfd, 0xff);
	FAILS(GMON_NOT_FOUND, LIT(1), GMON_OP_SKIP, 0xfc, 0xff);
}

REPEATED_TEST(any_bytes_come_to_an_end, 4)
{
	size_t counts[GMON_LACKS_REGISTER + 1] = { 0 };
	uint8_t bytes[12];

	for (int round = 0; round < 50000; round++) {
		const uintptr_t cfa = STACK;

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (uint8_t)unit_random(unit_random(4) ? 0x34 : 0x100);
		counts[evaluate(bytes, 1 + unit_random(sizeof(bytes)), &cfa)]++;
	}
	ck_assert(counts[GMON_FOUND] && counts[GMON_NOT_FOUND] && counts[GMON_LACKS_REGISTER]);
}
