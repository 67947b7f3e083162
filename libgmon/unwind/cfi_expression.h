/* SPDX-License-Identifier: MIT */
/*
 * Evaluates the expressions of unwind tables, as section 2.5 of DWARF 5 defines them.  Section
 * 6.4.2 forbids there the operations that need debug information.  Any bytes are safe to run:
 * the steps and the operands are bounded, and only the stack and the image are read.
 */
#ifndef GMON_UNWIND_CFI_EXPRESSION_H
#define GMON_UNWIND_CFI_EXPRESSION_H

#include "common/elf/eh_frame.h"
#include "unwind/registers.h"

/* The operations, from section 7.7.1. */
enum gmon_operation {
	GMON_OP_ADDR = 0x03,
	GMON_OP_DEREF = 0x06,
	GMON_OP_CONST1U = 0x08, /* then signed, and then both for 2, 4 and 8 bytes */
	GMON_OP_CONST8S = 0x0f,
	GMON_OP_CONSTU,
	GMON_OP_CONSTS,
	GMON_OP_DUP,
	GMON_OP_DROP,
	GMON_OP_OVER,
	GMON_OP_PICK,
	GMON_OP_SWAP,
	GMON_OP_ROT,
	GMON_OP_ABS = 0x19,
	GMON_OP_AND,
	GMON_OP_DIV,
	GMON_OP_MINUS,
	GMON_OP_MOD,
	GMON_OP_MUL,
	GMON_OP_NEG,
	GMON_OP_NOT,
	GMON_OP_OR,
	GMON_OP_PLUS,
	GMON_OP_PLUS_UCONST,
	GMON_OP_SHL,
	GMON_OP_SHR,
	GMON_OP_SHRA,
	GMON_OP_XOR,
	GMON_OP_BRA,
	GMON_OP_EQ,
	GMON_OP_GE,
	GMON_OP_GT,
	GMON_OP_LE,
	GMON_OP_LT,
	GMON_OP_NE,
	GMON_OP_SKIP,
	GMON_OP_LIT0,
	GMON_OP_REG0 = 0x50,
	GMON_OP_BREG0 = 0x70,
	GMON_OP_REGX = 0x90,
	GMON_OP_BREGX = 0x92,
	GMON_OP_DEREF_SIZE = 0x94,
	GMON_OP_NOP = 0x96,
};

/* What an expression may look at.  The stack pointer must be known. */
struct gmon_cfi_scope {
	const struct gmon_registers *registers;
	struct gmon_memory *memory;
	const struct gmon_image *image;
};

/* The operand is the CFA for the expression of a register, and NULL for that of the CFA. */
enum gmon_outcome gmon_cfi_evaluate(struct gmon_cfi_bytes expression,
				    const struct gmon_cfi_scope *scope, const uintptr_t *operand,
				    uintptr_t *result);

#endif
