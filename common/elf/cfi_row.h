/* SPDX-License-Identifier: MIT */
/*
 * All that .eh_frame says about one address: a row of the table of section 6.4 of DWARF 5.  It has
 * a column for each register, which says where the caller's value is.  It is signal-safe.
 */
#ifndef GMON_ELF_CFI_ROW_H
#define GMON_ELF_CFI_ROW_H

#include "common/elf/cpu_abi.h"
#include "common/elf/eh_frame.h"

/* Where the caller's value of a register is. */
enum gmon_cfi_kind {
	GMON_CFI_SAME,
	GMON_CFI_UNDEFINED,
	GMON_CFI_AT_OFFSET, /* from the CFA */
	GMON_CFI_IS_OFFSET,
	GMON_CFI_IN_REGISTER,
	GMON_CFI_AT_EXPRESSION,
	GMON_CFI_IS_EXPRESSION,
};

/* An operand is an offset, the index of a register, or what gmon_cfi_row_expression takes. */
struct gmon_cfi_columns {
	uint8_t kinds[GMON_REGISTER_COUNT];
	int32_t operands[GMON_REGISTER_COUNT];
};

/*
 * The CFA is the stack pointer before the call.  It is an expression, or a register plus an offset.
 */
struct gmon_cfi_row {
	struct gmon_cfi_entry entry;
	bool cfa_is_expression;
	uint8_t cfa_register; /* an index, which may be GMON_REGISTER_COUNT */
	uint8_t return_register; /* the index of the column that has the return address */
	bool is_signed; /* the return address has an authentication code in it */
	int32_t cfa_offset, cfa_expression;
	struct gmon_cfi_columns columns;
};

bool gmon_cfi_row_find(struct gmon_cfi_row *row, const struct gmon_image *image, uintptr_t address);

/* The bytes of the expression that an operand of the row stands for. */
struct gmon_cfi_bytes gmon_cfi_row_expression(const struct gmon_cfi_row *row, int32_t operand);

#endif
