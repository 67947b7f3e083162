/* SPDX-License-Identifier: MIT */
#include "common/elf/cfi_rule.h"

#include "common/elf/cfi_operations.h"
#include "common/elf/cfi_row.h"

static bool next_is(struct gmon_cfi_bytes *bytes, uint8_t operation)
{
	bool is_next = bytes->at < bytes->end && *bytes->at == operation;

	bytes->at += is_next;
	return is_next;
}

static bool is_used_up(const struct gmon_cfi_bytes *bytes)
{
	return !bytes->failed && bytes->at == bytes->end;
}

/* Accepts the one kind of expression that compilers write, for a frame that they have realigned. */
static bool take_saved_base(struct gmon_rule *rule, struct gmon_cfi_bytes bytes)
{
	uint64_t number = gmon_cfi_fixed(&bytes, 1) - GMON_OP_BREG0;
	int64_t offset = gmon_cfi_signed(&bytes);
	bool is_saved = next_is(&bytes, GMON_OP_DEREF);
	uint64_t addend = next_is(&bytes, GMON_OP_PLUS_UCONST) ? gmon_cfi_unsigned(&bytes) : 0;

	if (number >= GMON_DWARF_PC || offset != (int32_t)offset || addend > INT32_MAX ||
	    !is_saved || !is_used_up(&bytes))
		return false;
	rule->base_register = (uint8_t)number;
	rule->base_offset = (int32_t)offset;
	rule->base_is_saved = true;
	rule->base_addend = (int32_t)addend;
	return true;
}

static bool take_base(struct gmon_rule *rule, const struct gmon_cfi_row *row)
{
	if (row->cfa_is_expression)
		return take_saved_base(rule, gmon_cfi_row_expression(row, row->cfa_expression));
	rule->base_register = row->cfa_register;
	rule->base_offset = row->cfa_offset;
	return row->cfa_register < GMON_DWARF_PC;
}

static enum gmon_saving take_place_in_frame(struct gmon_cfi_bytes bytes, int32_t *offset)
{
	bool is_from_frame = next_is(&bytes, GMON_OP_BREG0 + GMON_DWARF_FRAME);
	int64_t value = gmon_cfi_signed(&bytes);

	*offset = (int32_t)value;
	return is_from_frame && value == *offset && is_used_up(&bytes) ? GMON_SAVED_FROM_FRAME :
									 GMON_UNTRACEABLE;
}

static enum gmon_saving take_column(const struct gmon_cfi_row *row, unsigned index, int32_t *offset)
{
	int32_t operand = row->columns.operands[index];

	switch (row->columns.kinds[index]) {
	case GMON_CFI_SAME:
		return GMON_UNCHANGED;
	case GMON_CFI_UNDEFINED:
		return GMON_UNDEFINED;
	case GMON_CFI_AT_OFFSET:
		*offset = operand;
		return GMON_SAVED_FROM_BASE;
	case GMON_CFI_AT_EXPRESSION:
		return take_place_in_frame(gmon_cfi_row_expression(row, operand), offset);
	default:
		return GMON_UNTRACEABLE;
	}
}

/* A rule has room neither for the stack pointer's own column, nor for an unusual link register. */
static bool returns_as_usual(const struct gmon_cfi_row *row)
{
	enum gmon_cfi_kind kind = row->columns.kinds[row->return_register];

	return kind == GMON_CFI_UNDEFINED || (row->return_register == GMON_DWARF_LINK &&
					      row->columns.kinds[GMON_DWARF_SP] == GMON_CFI_SAME);
}

/* On AArch64, the table of glibc's lazy binding leaves out what the PLT has pushed. */
static void include_return_address(struct gmon_rule *rule)
{
	uint32_t excess = (uint32_t)rule->offsets[GMON_FOLLOW_RETURN] + sizeof(uintptr_t);

	if (rule->savings[GMON_FOLLOW_RETURN] != GMON_SAVED_FROM_BASE || (int32_t)excess <= 0 ||
	    !rule->is_known || rule->base_register != GMON_DWARF_SP || rule->base_is_saved ||
	    rule->is_signal_frame)
		return;
	rule->base_offset = (int32_t)((uint32_t)rule->base_offset + excess);
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule->savings[i] == GMON_SAVED_FROM_BASE)
			rule->offsets[i] = (int32_t)((uint32_t)rule->offsets[i] - excess);
	rule->has_row = false;
}

struct gmon_rule gmon_cfi_find(const struct gmon_image *image, uintptr_t address)
{
	struct gmon_rule rule = { 0 };
	struct gmon_cfi_row row;

	if (!gmon_cfi_row_find(&row, image, address))
		return rule;

	const unsigned columns[GMON_FOLLOWED_COUNT] = { row.return_register, GMON_DWARF_FRAME,
							GMON_DWARF_SPARE_FRAME };

	rule.has_row = true;
	rule.is_known = take_base(&rule, &row);
	rule.is_signal_frame = row.entry.is_signal_frame;
	rule.is_signed = row.is_signed;
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		rule.savings[i] = (uint8_t)take_column(&row, columns[i], &rule.offsets[i]);
	if (!returns_as_usual(&row))
		rule.savings[GMON_FOLLOW_RETURN] = GMON_UNTRACEABLE;
	include_return_address(&rule);
	return rule;
}
