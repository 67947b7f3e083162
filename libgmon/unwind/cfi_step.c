/* SPDX-License-Identifier: MIT */
/*
 * The functions of rule.h for the CPUs that use .eh_frame.  Most of this file steps to a caller by
 * a whole row, and restores every register that the row has a column for.
 */
#include "common/elf/cfi_row.h"
#include "common/elf/cfi_rule.h"
#include "unwind/cfi_expression.h"
#include "unwind/rule.h"

static enum gmon_outcome copy_register(const struct gmon_cfi_scope *scope, unsigned index,
				       uintptr_t *value)
{
	if (index == GMON_REGISTER_COUNT)
		return GMON_NOT_FOUND;
	if (!gmon_register_is_known(scope->registers, index))
		return GMON_LACKS_REGISTER;
	*value = scope->registers->values[index];
	return GMON_FOUND;
}

static enum gmon_outcome find_cfa(const struct gmon_cfi_row *row,
				  const struct gmon_cfi_scope *scope, uintptr_t *cfa)
{
	if (row->cfa_is_expression)
		return gmon_cfi_evaluate(gmon_cfi_row_expression(row, row->cfa_expression), scope,
					 NULL, cfa);

	enum gmon_outcome outcome = copy_register(scope, row->cfa_register, cfa);

	*cfa += (uintptr_t)row->cfa_offset;
	return outcome;
}

static enum gmon_outcome recover(const struct gmon_cfi_row *row, const struct gmon_cfi_scope *scope,
				 uintptr_t cfa, unsigned index, uintptr_t *value)
{
	enum gmon_cfi_kind kind = row->columns.kinds[index];
	int32_t operand = row->columns.operands[index];
	enum gmon_outcome outcome = GMON_FOUND;

	if (kind == GMON_CFI_UNDEFINED)
		return GMON_NOT_FOUND;
	if (kind == GMON_CFI_SAME && index == GMON_DWARF_SP)
		*value = cfa;
	else if (kind == GMON_CFI_SAME)
		outcome = copy_register(scope, index, value);
	else if (kind == GMON_CFI_IN_REGISTER)
		outcome = copy_register(scope, (unsigned)operand, value);
	else if (kind == GMON_CFI_AT_OFFSET || kind == GMON_CFI_IS_OFFSET)
		*value = cfa + (uintptr_t)operand;
	else
		outcome = gmon_cfi_evaluate(gmon_cfi_row_expression(row, operand), scope, &cfa,
					    value);
	if (outcome != GMON_FOUND || (kind != GMON_CFI_AT_OFFSET && kind != GMON_CFI_AT_EXPRESSION))
		return outcome;
	return gmon_stack_word(scope->stack, scope->registers->values[GMON_DWARF_SP], *value,
			       value) ?
		       GMON_FOUND :
		       GMON_NOT_FOUND;
}

/* The stack pointer may stay where it is only if the return address was not on the stack. */
static bool makes_progress(const struct gmon_cfi_row *row, const struct gmon_registers *registers,
			   const struct gmon_registers *caller)
{
	enum gmon_cfi_kind kind = row->columns.kinds[row->return_register];

	if (caller->values[GMON_DWARF_SP] != registers->values[GMON_DWARF_SP])
		return caller->values[GMON_DWARF_SP] > registers->values[GMON_DWARF_SP];
	return kind != GMON_CFI_AT_OFFSET && kind != GMON_CFI_AT_EXPRESSION &&
	       caller->values[row->return_register] != registers->values[GMON_DWARF_PC];
}

/* The register that held the return address becomes unknown, so that no frame is found twice. */
static enum gmon_outcome finish(const struct gmon_cfi_row *row, struct gmon_registers *registers,
				struct gmon_registers *caller)
{
	unsigned column = row->return_register, holder = GMON_REGISTER_COUNT;

	if (row->columns.kinds[column] == GMON_CFI_SAME)
		holder = column;
	else if (row->columns.kinds[column] == GMON_CFI_IN_REGISTER)
		holder = (unsigned)row->columns.operands[column];
	if (holder == GMON_DWARF_PC || holder == GMON_DWARF_SP || column == GMON_DWARF_SP ||
	    !makes_progress(row, registers, caller))
		return GMON_NOT_FOUND;
	caller->values[GMON_DWARF_PC] = caller->values[column];
	caller->known &= ~(GMON_REGISTER_BIT(column) | GMON_REGISTER_BIT(holder));
	caller->known |= GMON_REGISTER_BIT(GMON_DWARF_PC);
	*registers = *caller;
	return GMON_FOUND;
}

static enum gmon_outcome apply(const struct gmon_cfi_row *row, const struct gmon_image *image,
			       struct gmon_registers *registers, struct gmon_page_cache *stack)
{
	const struct gmon_cfi_scope scope = { registers, stack, image };
	struct gmon_registers caller = { 0 };
	uintptr_t cfa = 0;
	enum gmon_outcome outcome = find_cfa(row, &scope, &cfa);

	if (outcome != GMON_FOUND)
		return outcome;
	for (unsigned i = 0; i < GMON_REGISTER_COUNT; i++) {
		outcome = recover(row, &scope, cfa, i, &caller.values[i]);
		if (outcome == GMON_FOUND)
			caller.known |= GMON_REGISTER_BIT(i);
		else if (i == GMON_DWARF_SP || i == row->return_register)
			return outcome;
	}
	return finish(row, registers, &caller);
}

enum gmon_outcome gmon_table_step(const struct gmon_image *image, uintptr_t address,
				  struct gmon_registers *registers, struct gmon_page_cache *stack)
{
	struct gmon_cfi_row row;

	return gmon_cfi_row_find(&row, image, address) ? apply(&row, image, registers, stack) :
							 GMON_NOT_FOUND;
}

/* A call may be the last instruction of its function, so look up the byte before its return. */
struct gmon_rule gmon_rule_find(const struct gmon_image *image, uintptr_t pointer,
				bool follows_call)
{
	return gmon_cfi_find(image, gmon_code_address(pointer) - follows_call);
}

uintptr_t gmon_function_start(const struct gmon_image *image, uintptr_t address)
{
	struct gmon_cfi_entry entry;

	return gmon_cfi_entry_find(&entry, image, address) ? entry.start : 0;
}
