/* SPDX-License-Identifier: MIT */
#include "unwind/cfi_expression.h"

/* Real expressions have a few operands, and a dozen steps. */
enum { MOST_OPERANDS = 32, MOST_STEPS = 1024 };
enum { WORD = sizeof(uintptr_t), WORD_BITS = 8 * WORD, NUMBERED_OPERATIONS = 32 };

/* After a failure, the current operation ends harmlessly and no other starts. */
struct evaluation {
	const struct gmon_cfi_scope *scope;
	const uint8_t *start;
	struct gmon_cfi_bytes bytes;
	enum gmon_outcome outcome;
	size_t count;
	uintptr_t operands[MOST_OPERANDS];
};

static uintptr_t fail(struct evaluation *evaluation, enum gmon_outcome outcome)
{
	if (evaluation->outcome == GMON_FOUND)
		evaluation->outcome = outcome;
	return 0;
}

static void push(struct evaluation *evaluation, uintptr_t value)
{
	if (evaluation->count < MOST_OPERANDS)
		evaluation->operands[evaluation->count++] = value;
	else
		fail(evaluation, GMON_NOT_FOUND);
}

static uintptr_t peek(struct evaluation *evaluation, size_t depth)
{
	return depth < evaluation->count ? evaluation->operands[evaluation->count - 1 - depth] :
					   fail(evaluation, GMON_NOT_FOUND);
}

static uintptr_t pop(struct evaluation *evaluation)
{
	return evaluation->count ? evaluation->operands[--evaluation->count] :
				   fail(evaluation, GMON_NOT_FOUND);
}

/* Moves the top operand below that many others. */
static void sink(struct evaluation *evaluation, size_t depth)
{
	uintptr_t top = peek(evaluation, 0);
	size_t at = evaluation->count;

	if (depth >= at) {
		fail(evaluation, GMON_NOT_FOUND);
		return;
	}
	for (at--; depth; depth--, at--)
		evaluation->operands[at] = evaluation->operands[at - 1];
	evaluation->operands[at] = top;
}

static uintptr_t read_register(struct evaluation *evaluation, uint64_t number)
{
	const struct gmon_registers *registers = evaluation->scope->registers;
	unsigned index = gmon_register_index(number);

	if (index == GMON_REGISTER_COUNT)
		return fail(evaluation, GMON_NOT_FOUND);
	return gmon_register_is_known(registers, index) ? registers->values[index] :
							  fail(evaluation, GMON_LACKS_REGISTER);
}

static void push_from_register(struct evaluation *evaluation, uint64_t number)
{
	uintptr_t offset = (uintptr_t)gmon_cfi_signed(&evaluation->bytes);

	push(evaluation, read_register(evaluation, number) + offset);
}

/* This reads byte by byte, since the address need not be aligned.  Every CPU is little-endian. */
static uintptr_t read_memory(struct evaluation *evaluation, uintptr_t address, uint64_t size)
{
	const struct gmon_cfi_scope *scope = evaluation->scope;
	uintptr_t value = 0, word;

	if (!size || size > WORD)
		return fail(evaluation, GMON_NOT_FOUND);
	while (size--) {
		uintptr_t at = address + (uintptr_t)size;
		bool is_allowed = gmon_is_on_stack(scope->registers->values[GMON_DWARF_SP], at) ||
				  gmon_range_has(scope->image->code, at);

		if (!is_allowed || !gmon_page_cache_word(scope->stack, at - at % WORD, &word))
			return fail(evaluation, GMON_NOT_FOUND);
		value = value << 8 | (uint8_t)(word >> at % WORD * 8);
	}
	return value;
}

static uintptr_t read_constant(struct gmon_cfi_bytes *bytes, size_t size, bool is_signed)
{
	uint64_t sign = is_signed ? UINT64_C(1) << (8 * size - 1) : 0;

	return (uintptr_t)((gmon_cfi_fixed(bytes, size) ^ sign) - sign);
}

static void branch(struct evaluation *evaluation, bool is_taken)
{
	struct gmon_cfi_bytes *bytes = &evaluation->bytes;
	intptr_t distance = (intptr_t)read_constant(bytes, 2, true);

	if (!is_taken)
		return;
	if (distance < evaluation->start - bytes->at || distance > bytes->end - bytes->at)
		fail(evaluation, GMON_NOT_FOUND);
	else
		bytes->at += distance;
}

/* Dividing the lowest number by -1 would trap. */
static uintptr_t divide(uintptr_t a, uintptr_t b)
{
	return (intptr_t)b == -1 ? -a : (uintptr_t)((intptr_t)a / (intptr_t)b);
}

/* The second operand was on top.  Division and comparisons are signed. */
static uintptr_t combine(struct evaluation *evaluation, unsigned code, uintptr_t a, uintptr_t b)
{
	switch (code) {
	case GMON_OP_AND:
		return a & b;
	case GMON_OP_OR:
		return a | b;
	case GMON_OP_XOR:
		return a ^ b;
	case GMON_OP_PLUS:
		return a + b;
	case GMON_OP_MINUS:
		return a - b;
	case GMON_OP_MUL:
		return a * b;
	case GMON_OP_DIV:
		return b ? divide(a, b) : fail(evaluation, GMON_NOT_FOUND);
	case GMON_OP_MOD:
		return b ? a % b : fail(evaluation, GMON_NOT_FOUND);
	case GMON_OP_SHL:
		return b < WORD_BITS ? a << b : 0;
	case GMON_OP_SHR:
		return b < WORD_BITS ? a >> b : 0;
	case GMON_OP_SHRA:
		return (uintptr_t)((intptr_t)a >> (b < WORD_BITS ? b : WORD_BITS - 1));
	case GMON_OP_EQ:
		return a == b;
	case GMON_OP_NE:
		return a != b;
	case GMON_OP_GE:
		return (intptr_t)a >= (intptr_t)b;
	case GMON_OP_GT:
		return (intptr_t)a > (intptr_t)b;
	case GMON_OP_LE:
		return (intptr_t)a <= (intptr_t)b;
	case GMON_OP_LT:
		return (intptr_t)a < (intptr_t)b;
	default:
		return fail(evaluation, GMON_NOT_FOUND);
	}
}

/* For the operations that leave a new operand on top. */
static uintptr_t compute(struct evaluation *evaluation, unsigned code)
{
	struct gmon_cfi_bytes *bytes = &evaluation->bytes;

	if (code - GMON_OP_LIT0 < NUMBERED_OPERATIONS)
		return code - GMON_OP_LIT0;
	/*
	 * The register operations name a place and not a value, but libgcc takes them, so tables
	 * may have them.
	 */
	if (code - GMON_OP_REG0 < NUMBERED_OPERATIONS)
		return read_register(evaluation, code - GMON_OP_REG0);
	if (code >= GMON_OP_CONST1U && code <= GMON_OP_CONST8S)
		return read_constant(bytes, (size_t)1 << (code - GMON_OP_CONST1U) / 2, code % 2);
	switch (code) {
	case GMON_OP_ADDR:
		return read_constant(bytes, WORD, false) + evaluation->scope->image->bias;
	case GMON_OP_CONSTU:
		return (uintptr_t)gmon_cfi_unsigned(bytes);
	case GMON_OP_CONSTS:
		return (uintptr_t)gmon_cfi_signed(bytes);
	case GMON_OP_REGX:
		return read_register(evaluation, gmon_cfi_unsigned(bytes));
	case GMON_OP_DUP:
		return peek(evaluation, 0);
	case GMON_OP_OVER:
		return peek(evaluation, 1);
	case GMON_OP_PICK:
		return peek(evaluation, (size_t)gmon_cfi_fixed(bytes, 1));
	default:
		break;
	}

	uintptr_t top = pop(evaluation);

	switch (code) {
	case GMON_OP_DEREF:
		return read_memory(evaluation, top, WORD);
	case GMON_OP_DEREF_SIZE:
		return read_memory(evaluation, top, gmon_cfi_fixed(bytes, 1));
	case GMON_OP_ABS:
		return (intptr_t)top < 0 ? -top : top;
	case GMON_OP_NEG:
		return -top;
	case GMON_OP_NOT:
		return ~top;
	case GMON_OP_PLUS_UCONST:
		return top + (uintptr_t)gmon_cfi_unsigned(bytes);
	default:
		return combine(evaluation, code, pop(evaluation), top);
	}
}

static void operate(struct evaluation *evaluation, unsigned code)
{
	if (code - GMON_OP_BREG0 < NUMBERED_OPERATIONS)
		push_from_register(evaluation, code - GMON_OP_BREG0);
	else if (code == GMON_OP_BREGX)
		push_from_register(evaluation, gmon_cfi_unsigned(&evaluation->bytes));
	else if (code == GMON_OP_DROP)
		pop(evaluation);
	else if (code == GMON_OP_SWAP || code == GMON_OP_ROT)
		sink(evaluation, code == GMON_OP_SWAP ? 1 : 2);
	else if (code == GMON_OP_SKIP || code == GMON_OP_BRA)
		branch(evaluation, code == GMON_OP_SKIP || pop(evaluation));
	else if (code != GMON_OP_NOP)
		push(evaluation, compute(evaluation, code));
}

enum gmon_outcome gmon_cfi_evaluate(struct gmon_cfi_bytes expression,
				    const struct gmon_cfi_scope *scope, const uintptr_t *operand,
				    uintptr_t *result)
{
	struct evaluation evaluation = {
		.scope = scope, .start = expression.at, .bytes = expression, .outcome = GMON_FOUND
	};
	struct gmon_cfi_bytes *bytes = &evaluation.bytes;

	if (operand)
		push(&evaluation, *operand);
	for (unsigned steps = 0; bytes->at < bytes->end; steps++) {
		operate(&evaluation, *bytes->at++);
		if (bytes->failed || steps == MOST_STEPS)
			fail(&evaluation, GMON_NOT_FOUND);
		if (evaluation.outcome != GMON_FOUND)
			return evaluation.outcome;
	}
	*result = pop(&evaluation);
	return evaluation.outcome;
}
