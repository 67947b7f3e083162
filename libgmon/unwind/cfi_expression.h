/* SPDX-License-Identifier: MIT */
/*
 * Evaluates the expressions of unwind tables, as section 2.5 of DWARF 5 defines them.  Section
 * 6.4.2 forbids there the operations that need debug information.  Any bytes are safe to run:
 * the steps and the operands are bounded, and only the stack and the image are read.
 */
#ifndef GMON_UNWIND_CFI_EXPRESSION_H
#define GMON_UNWIND_CFI_EXPRESSION_H

#include "common/elf/cfi_operations.h"
#include "common/elf/eh_frame.h"
#include "unwind/page_cache.h"
#include "unwind/registers.h"

/* What an expression may look at.  The stack pointer must be known. */
struct gmon_cfi_scope {
	const struct gmon_registers *registers;
	struct gmon_page_cache *stack;
	const struct gmon_image *image;
};

/* The operand is the CFA for the expression of a register, and NULL for that of the CFA. */
enum gmon_outcome gmon_cfi_evaluate(struct gmon_cfi_bytes expression,
				    const struct gmon_cfi_scope *scope, const uintptr_t *operand,
				    uintptr_t *result);

#endif
