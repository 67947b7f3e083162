/* SPDX-License-Identifier: MIT */
#include "common/elf/cfi_row.h"

/* Instructions, from section 6.4.2 of DWARF 5.  The first three hold an operand. */
enum {
	ADVANCE_LOC = 0x40,
	OFFSET = 0x80,
	RESTORE = 0xc0,
	OPERAND_BITS = 0x3f,

	NOP = 0x00,
	SET_LOC,
	ADVANCE_LOC1,
	ADVANCE_LOC2,
	ADVANCE_LOC4,
	OFFSET_EXTENDED,
	RESTORE_EXTENDED,
	UNDEFINED,
	SAME_VALUE,
	REGISTER,
	REMEMBER_STATE,
	RESTORE_STATE,
	DEF_CFA,
	DEF_CFA_REGISTER,
	DEF_CFA_OFFSET,
	DEF_CFA_EXPRESSION,
	EXPRESSION,
	OFFSET_EXTENDED_SF,
	DEF_CFA_SF,
	DEF_CFA_OFFSET_SF,
	VAL_OFFSET,
	VAL_OFFSET_SF,
	VAL_EXPRESSION,
	NEGATE_RA_STATE_WITH_PC = 0x2c, /* of AArch64, as is the next */
	NEGATE_RA_STATE,
	GNU_ARGS_SIZE,
	GNU_NEGATIVE_OFFSET_EXTENDED,
};

/* Each state that is still remembered at the address costs one more reading of the program. */
enum { MOST_REMEMBERED = 64 };

struct machine {
	struct gmon_cfi_row *row;
	uint64_t location, address;
	struct gmon_cfi_columns initial;
	bool is_skipping; /* instructions then change nothing but the location */
};

/* Skips an expression, and returns its distance from the function's own program, to find it by. */
static int32_t read_expression(const struct machine *machine, struct gmon_cfi_bytes *bytes)
{
	uintptr_t start = (uintptr_t)bytes->at;

	gmon_cfi_block(bytes, gmon_cfi_unsigned(bytes));
	return (int32_t)(start - (uintptr_t)machine->row->entry.program.at);
}

struct gmon_cfi_bytes gmon_cfi_row_expression(const struct gmon_cfi_row *row, int32_t operand)
{
	struct gmon_cfi_bytes program = row->entry.program;
	struct gmon_cfi_bytes bytes = { program.at + operand,
					operand < 0 ? row->entry.common_program.end : program.end,
					program.shift, false };

	return gmon_cfi_block(&bytes, gmon_cfi_unsigned(&bytes));
}

static int32_t narrow(struct gmon_cfi_bytes *bytes, uint64_t value)
{
	bytes->failed |= (intptr_t)value != (int32_t)value;
	return (int32_t)value;
}

static int32_t read_offset(const struct machine *machine, struct gmon_cfi_bytes *bytes,
			   bool is_signed)
{
	uint64_t factored = is_signed ? (uint64_t)gmon_cfi_signed(bytes) : gmon_cfi_unsigned(bytes);

	return narrow(bytes, factored * (uint64_t)machine->row->entry.data_factor);
}

static void set(struct machine *machine, unsigned index, enum gmon_cfi_kind kind, int32_t operand)
{
	if (index == GMON_REGISTER_COUNT || machine->is_skipping)
		return;
	machine->row->columns.kinds[index] = (uint8_t)kind;
	machine->row->columns.operands[index] = operand;
}

static void restore(struct machine *machine, unsigned index)
{
	if (index != GMON_REGISTER_COUNT)
		set(machine, index, machine->initial.kinds[index],
		    machine->initial.operands[index]);
}

static void set_cfa(struct machine *machine, unsigned index, int32_t offset)
{
	if (machine->is_skipping)
		return;
	machine->row->cfa_is_expression = false;
	machine->row->cfa_register = (uint8_t)index;
	machine->row->cfa_offset = offset;
}

static void set_cfa_offset(struct machine *machine, int32_t offset)
{
	if (!machine->is_skipping)
		machine->row->cfa_offset = offset;
}

static void set_cfa_expression(struct machine *machine, int32_t expression)
{
	if (machine->is_skipping)
		return;
	machine->row->cfa_is_expression = true;
	machine->row->cfa_expression = expression;
}

/* For the instructions whose first operand is a register. */
static void run_on_register(struct machine *machine, unsigned code, struct gmon_cfi_bytes *bytes)
{
	unsigned index = gmon_register_index(gmon_cfi_unsigned(bytes));

	switch (code) {
	case OFFSET_EXTENDED:
	case OFFSET_EXTENDED_SF:
		set(machine, index, GMON_CFI_AT_OFFSET,
		    read_offset(machine, bytes, code == OFFSET_EXTENDED_SF));
		break;
	case GNU_NEGATIVE_OFFSET_EXTENDED:
		set(machine, index, GMON_CFI_AT_OFFSET,
		    narrow(bytes, -(uint64_t)read_offset(machine, bytes, false)));
		break;
	case VAL_OFFSET:
	case VAL_OFFSET_SF:
		set(machine, index, GMON_CFI_IS_OFFSET,
		    read_offset(machine, bytes, code == VAL_OFFSET_SF));
		break;
	case RESTORE_EXTENDED:
		restore(machine, index);
		break;
	case UNDEFINED:
	case SAME_VALUE:
		set(machine, index, code == UNDEFINED ? GMON_CFI_UNDEFINED : GMON_CFI_SAME, 0);
		break;
	case REGISTER:
		set(machine, index, GMON_CFI_IN_REGISTER,
		    (int32_t)gmon_register_index(gmon_cfi_unsigned(bytes)));
		break;
	case EXPRESSION:
	case VAL_EXPRESSION:
		set(machine, index,
		    code == EXPRESSION ? GMON_CFI_AT_EXPRESSION : GMON_CFI_IS_EXPRESSION,
		    read_expression(machine, bytes));
		break;
	case DEF_CFA:
		set_cfa(machine, index, narrow(bytes, gmon_cfi_unsigned(bytes)));
		break;
	case DEF_CFA_SF:
		set_cfa(machine, index, read_offset(machine, bytes, true));
		break;
	case DEF_CFA_REGISTER:
		set_cfa(machine, index, machine->row->cfa_offset);
		break;
	default:
		bytes->failed = true;
	}
}

static void run_extended(struct machine *machine, unsigned code, struct gmon_cfi_bytes *bytes)
{
	const struct gmon_cfi_entry *entry = &machine->row->entry;

	switch (code) {
	case NOP:
	case REMEMBER_STATE:
	case RESTORE_STATE:
		break;
	case NEGATE_RA_STATE:
	case NEGATE_RA_STATE_WITH_PC:
		machine->row->is_signed ^= !machine->is_skipping;
		break;
	case GNU_ARGS_SIZE:
		gmon_cfi_unsigned(bytes);
		break;
	case SET_LOC:
		machine->location = gmon_cfi_pointer(bytes, entry->encoding);
		break;
	case ADVANCE_LOC1:
	case ADVANCE_LOC2:
	case ADVANCE_LOC4:
		machine->location += entry->code_factor *
				     gmon_cfi_fixed(bytes, (size_t)1 << (code - ADVANCE_LOC1));
		break;
	case DEF_CFA_OFFSET:
		set_cfa_offset(machine, narrow(bytes, gmon_cfi_unsigned(bytes)));
		break;
	case DEF_CFA_OFFSET_SF:
		set_cfa_offset(machine, read_offset(machine, bytes, true));
		break;
	case DEF_CFA_EXPRESSION:
		set_cfa_expression(machine, read_expression(machine, bytes));
		break;
	default:
		run_on_register(machine, code, bytes);
	}
}

static bool has_more(const struct machine *machine, const struct gmon_cfi_bytes *bytes)
{
	return bytes->at < bytes->end && !bytes->failed && machine->location <= machine->address;
}

/* Returns the instruction's code. */
static unsigned run_next(struct machine *machine, struct gmon_cfi_bytes *bytes)
{
	unsigned code = *bytes->at++, operand = code & OPERAND_BITS;

	if (code >= RESTORE)
		restore(machine, gmon_register_index(operand));
	else if (code >= OFFSET)
		set(machine, gmon_register_index(operand), GMON_CFI_AT_OFFSET,
		    read_offset(machine, bytes, false));
	else if (code >= ADVANCE_LOC)
		machine->location += machine->row->entry.code_factor * operand;
	else
		run_extended(machine, code, bytes);
	return code;
}

/*
 * Whatever lies between remembering a state and restoring it has no effect afterwards.  Skipping
 * that needs no stack of states, for which a signal handler has no room.  Returns false, with
 * nothing skipped, if the address comes before the restoring.
 */
static bool skip_to_restoring(struct machine *machine, struct gmon_cfi_bytes *bytes)
{
	struct gmon_cfi_bytes rest = *bytes;
	uint64_t location = machine->location;
	size_t depth = 1;

	machine->is_skipping = true;
	while (depth && has_more(machine, &rest)) {
		unsigned code = run_next(machine, &rest);

		depth += code == REMEMBER_STATE;
		depth -= code == RESTORE_STATE;
	}
	machine->is_skipping = false;
	if (depth)
		machine->location = location;
	else
		*bytes = rest;
	return !depth;
}

static bool run(struct machine *machine, struct gmon_cfi_bytes bytes)
{
	size_t remembered = 0;

	while (has_more(machine, &bytes)) {
		unsigned code = run_next(machine, &bytes);

		if (code == REMEMBER_STATE && !skip_to_restoring(machine, &bytes))
			remembered++;
		if (code == RESTORE_STATE || remembered > MOST_REMEMBERED)
			return false;
	}
	return !bytes.failed;
}

bool gmon_cfi_row_find(struct gmon_cfi_row *row, const struct gmon_image *image, uintptr_t address)
{
	struct machine machine = { .row = row, .address = address };

	*row = (struct gmon_cfi_row){ .cfa_register = GMON_REGISTER_COUNT };
	if (!gmon_cfi_entry_find(&row->entry, image, address))
		return false;
	row->return_register = (uint8_t)gmon_register_index(row->entry.return_register);
	machine.location = row->entry.start;
	if (row->return_register == GMON_REGISTER_COUNT ||
	    !run(&machine, row->entry.common_program))
		return false;
	machine.initial = row->columns;
	return run(&machine, row->entry.program);
}
