/* SPDX-License-Identifier: MIT */
#include "cfi.h"

#include "arch.h"
#include "cfi_entry.h"

/* Instructions, from section 6.4.2 of DWARF 5.  The first three hold an operand. */
enum {
	ADVANCE_LOC = 0x40,
	OFFSET = 0x80,
	RESTORE = 0xc0,
	OPERAND_BITS = 0x3f,

	NOP = 0x00,
	ADVANCE_LOC1 = 0x02,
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
	NEGATE_RA_STATE = 0x2d, /* of AArch64 */
	GNU_ARGS_SIZE,
};

/* Operations of expressions, from section 2.5. */
enum {
	OP_DEREF = 0x06,
	OP_AND = 0x1a,
	OP_PLUS = 0x22,
	OP_PLUS_UCONST = 0x23,
	OP_SHL = 0x24,
	OP_GE = 0x2a,
	OP_LIT0 = 0x30,
	OP_BREG0 = 0x70,
};

enum { MOST_REMEMBERED = 4 };

struct machine {
	struct gmon_cfi_entry entry;
	uint64_t location, address;
	struct gmon_rule rule, initial, remembered[MOST_REMEMBERED];
	size_t remembered_count;
};

static void save(struct machine *machine, uint64_t number, enum gmon_saving saving, int64_t offset)
{
	enum gmon_followed followed = gmon_followed_as(number, machine->entry.return_register);

	if (followed == GMON_FOLLOWED_COUNT)
		return;
	machine->rule.savings[followed] = (uint8_t)saving;
	machine->rule.offsets[followed] = (int32_t)offset;
}

static void save_from_base(struct machine *machine, uint64_t number, uint64_t factored)
{
	save(machine, number, GMON_SAVED_FROM_BASE,
	     (int64_t)(factored * (uint64_t)machine->entry.data_factor));
}

static void restore(struct machine *machine, uint64_t number)
{
	enum gmon_followed followed = gmon_followed_as(number, machine->entry.return_register);

	if (followed != GMON_FOLLOWED_COUNT)
		save(machine, number, machine->initial.savings[followed],
		     machine->initial.offsets[followed]);
}

static void set_base(struct gmon_rule *rule, uint64_t number, int64_t offset)
{
	rule->base_register = (uint8_t)number;
	rule->base_offset = (int32_t)offset;
	rule->base_is_saved = false;
	rule->is_known = number < GMON_DWARF_PC && offset == rule->base_offset;
}

static bool next_is(struct gmon_cfi_bytes *bytes, uint8_t operation)
{
	bool is_next = bytes->at < bytes->end && *bytes->at == operation;

	bytes->at += is_next;
	return is_next;
}

static uint64_t read_literal(struct gmon_cfi_bytes *bytes, uint8_t operation_after)
{
	uint64_t value = gmon_cfi_fixed(bytes, 1) - OP_LIT0;

	bytes->failed |= !next_is(bytes, operation_after);
	return value;
}

/*
 * Tools write two kinds: a base that is saved in a realigned frame, and in the
 * PLT one that depends on how far into its stub the address is.
 */
static void set_base_by_expression(struct machine *machine, struct gmon_cfi_bytes bytes)
{
	struct gmon_rule *rule = &machine->rule;
	uint64_t number = gmon_cfi_fixed(&bytes, 1) - OP_BREG0;

	set_base(rule, number, gmon_cfi_signed(&bytes));
	if (next_is(&bytes, OP_DEREF)) {
		uint64_t addend = next_is(&bytes, OP_PLUS_UCONST) ? gmon_cfi_unsigned(&bytes) : 0;

		rule->base_is_saved = true;
		rule->base_addend = (uint8_t)addend;
		bytes.failed |= addend != rule->base_addend;
	} else if (next_is(&bytes, OP_BREG0 + GMON_DWARF_PC) && !gmon_cfi_signed(&bytes)) {
		uint64_t mask = read_literal(&bytes, OP_AND), least = read_literal(&bytes, OP_GE);
		uint64_t shift = read_literal(&bytes, OP_SHL);

		rule->base_offset += ((machine->address & mask) >= least) << shift % 8;
		bytes.failed |= !next_is(&bytes, OP_PLUS);
	}
	rule->is_known &= !bytes.failed && bytes.at == bytes.end;
}

static void save_by_expression(struct machine *machine, uint64_t number,
			       struct gmon_cfi_bytes bytes)
{
	bool is_from_frame = next_is(&bytes, OP_BREG0 + GMON_DWARF_FRAME);
	int64_t offset = gmon_cfi_signed(&bytes);

	save(machine, number,
	     is_from_frame && bytes.at == bytes.end ? GMON_SAVED_FROM_FRAME : GMON_UNTRACEABLE,
	     offset);
}

static struct gmon_cfi_bytes read_expression(struct gmon_cfi_bytes *bytes)
{
	return gmon_cfi_block(bytes, gmon_cfi_unsigned(bytes));
}

/* For the instructions whose first operand is a register. */
static bool run_on_register(struct machine *machine, uint64_t code, struct gmon_cfi_bytes *bytes)
{
	uint64_t number = gmon_cfi_unsigned(bytes);

	switch (code) {
	case OFFSET_EXTENDED:
		save_from_base(machine, number, gmon_cfi_unsigned(bytes));
		return true;
	case OFFSET_EXTENDED_SF:
		save_from_base(machine, number, (uint64_t)gmon_cfi_signed(bytes));
		return true;
	case RESTORE_EXTENDED:
		restore(machine, number);
		return true;
	case UNDEFINED:
	case SAME_VALUE:
		save(machine, number, code == UNDEFINED ? GMON_UNDEFINED : GMON_UNCHANGED, 0);
		return true;
	case REGISTER:
	case VAL_OFFSET:
	case VAL_OFFSET_SF:
		gmon_cfi_unsigned(bytes);
		save(machine, number, GMON_UNTRACEABLE, 0);
		return true;
	case VAL_EXPRESSION:
		read_expression(bytes);
		save(machine, number, GMON_UNTRACEABLE, 0);
		return true;
	case EXPRESSION:
		save_by_expression(machine, number, read_expression(bytes));
		return true;
	case DEF_CFA:
		set_base(&machine->rule, number, (int64_t)gmon_cfi_unsigned(bytes));
		return true;
	case DEF_CFA_SF:
		set_base(&machine->rule, number,
			 gmon_cfi_signed(bytes) * machine->entry.data_factor);
		return true;
	case DEF_CFA_REGISTER:
		set_base(&machine->rule, number, machine->rule.base_offset);
		return true;
	default:
		return false;
	}
}

static bool run_extended(struct machine *machine, uint64_t code, struct gmon_cfi_bytes *bytes)
{
	switch (code) {
	case NOP:
		return true;
	case NEGATE_RA_STATE:
		machine->rule.is_signed = !machine->rule.is_signed;
		return true;
	case GNU_ARGS_SIZE:
		gmon_cfi_unsigned(bytes);
		return true;
	case ADVANCE_LOC1:
	case ADVANCE_LOC2:
	case ADVANCE_LOC4:
		machine->location += machine->entry.code_factor *
				     gmon_cfi_fixed(bytes, (size_t)1 << (code - ADVANCE_LOC1));
		return true;
	case REMEMBER_STATE:
		if (machine->remembered_count == MOST_REMEMBERED)
			return false;
		machine->remembered[machine->remembered_count++] = machine->rule;
		return true;
	case RESTORE_STATE:
		if (!machine->remembered_count)
			return false;
		machine->rule = machine->remembered[--machine->remembered_count];
		return true;
	case DEF_CFA_OFFSET:
		machine->rule.base_offset = (int32_t)gmon_cfi_unsigned(bytes);
		return true;
	case DEF_CFA_OFFSET_SF:
		machine->rule.base_offset =
			(int32_t)(gmon_cfi_signed(bytes) * machine->entry.data_factor);
		return true;
	case DEF_CFA_EXPRESSION:
		set_base_by_expression(machine, read_expression(bytes));
		return true;
	default:
		return run_on_register(machine, code, bytes);
	}
}

static bool run(struct machine *machine, struct gmon_cfi_bytes bytes)
{
	while (bytes.at < bytes.end && machine->location <= machine->address) {
		uint64_t code = *bytes.at++, operand = code & OPERAND_BITS;

		if (code >= RESTORE)
			restore(machine, operand);
		else if (code >= OFFSET)
			save_from_base(machine, operand, gmon_cfi_unsigned(&bytes));
		else if (code >= ADVANCE_LOC)
			machine->location += machine->entry.code_factor * operand;
		else if (!run_extended(machine, code, &bytes))
			return false;
	}
	return !bytes.failed;
}

/* On AArch64, the table of glibc's lazy binding leaves out what the PLT has pushed. */
static void include_return_address(struct gmon_rule *rule)
{
	int32_t excess = rule->offsets[GMON_FOLLOW_RETURN] + (int32_t)sizeof(uintptr_t);

	if (rule->savings[GMON_FOLLOW_RETURN] != GMON_SAVED_FROM_BASE || excess <= 0 ||
	    rule->base_register != GMON_DWARF_SP || rule->base_is_saved || rule->is_signal_frame)
		return;
	rule->base_offset += excess;
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule->savings[i] == GMON_SAVED_FROM_BASE)
			rule->offsets[i] -= excess;
}

struct gmon_rule gmon_cfi_find(const struct gmon_image *image, uintptr_t address)
{
	static const struct gmon_rule unknown;
	struct machine machine;

	if (!gmon_cfi_entry_find(&machine.entry, image, address))
		return unknown;
	machine.location = machine.entry.start;
	machine.address = address;
	machine.rule = machine.initial = unknown;
	machine.remembered_count = 0;
	if (!run(&machine, machine.entry.common_program))
		return unknown;
	machine.initial = machine.rule;
	if (!run(&machine, machine.entry.program))
		return unknown;
	machine.rule.is_signal_frame = machine.entry.is_signal_frame;
	include_return_address(&machine.rule);
	return machine.rule;
}

/* The call may be the last instruction of its function. */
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
