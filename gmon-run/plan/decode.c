/* SPDX-License-Identifier: MIT */
/* Decodes all the code with Capstone, and marks what its instructions point to. */
#include <capstone.h>

#include "plan/survey.h"

struct decoder {
	struct survey *survey;
	csh handle;
	cs_insn *decoded;
};

static bool is_in_group(const struct decoder *decoder, unsigned group)
{
	return cs_insn_group(decoder->handle, decoder->decoded, group);
}

static enum instruction_kind kind_of(const struct decoder *decoder)
{
	const cs_x86 *x86 = &decoder->decoded->detail->x86;
	bool is_direct = x86->op_count == 1 && x86->operands->type == X86_OP_IMM;

	switch (decoder->decoded->id) {
	case X86_INS_NOP:
		return FILLER;
	case X86_INS_ENDBR64:
		return LANDING;
	case X86_INS_CALL:
		return is_direct ? CALL : CALL_INDIRECT;
	case X86_INS_JMP:
		return is_direct ? JUMP : JUMP_INDIRECT;
	case X86_INS_RET:
		return RETURN;
	case X86_INS_UD2:
	case X86_INS_HLT:
		return TRAP;
	case X86_INS_JECXZ:
	case X86_INS_JRCXZ:
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
	case X86_INS_XBEGIN:
		return FIXED;
	default:
		if (is_in_group(decoder, CS_GRP_JUMP))
			return is_direct ? JUMP_IF : FIXED;
		return is_in_group(decoder, CS_GRP_CALL) || is_in_group(decoder, CS_GRP_RET) ||
				       is_in_group(decoder, CS_GRP_INT) ||
				       is_in_group(decoder, CS_GRP_IRET) ?
			       FIXED :
			       PLAIN;
	}
}

/* By its value, as Capstone 4 gives wrong places.  0 unless there is just one. */
static uint8_t find_displacement(const cs_insn *decoded, int32_t value)
{
	enum { MODE_AND_BASE = 0xc7, FROM_RIP = 0x05 };
	uint8_t found = 0, count = 0;

	for (uint8_t at = 2; at + sizeof(value) <= decoded->size; at++)
		if ((decoded->bytes[at - 1] & MODE_AND_BASE) == FROM_RIP &&
		    !memcmp(decoded->bytes + at, &value, sizeof(value))) {
			found = at;
			count++;
		}
	return count == 1 ? found : 0;
}

static void note_branch(struct survey *survey, const struct function *function,
			const struct instruction *branch)
{
	unsigned marks = branch->kind == CALL ? MARK_CALLED : 0;

	if (branch->kind != CALL && function && function_has(function, branch->target))
		marks = MARK_LOOP;
	else if (branch->kind != CALL && branch->kind != JUMP)
		marks = MARK_INNER;
	mark(survey, branch->target, MARK_TARGET | marks);
}

static void note_label(struct function *function, uint64_t address)
{
	function->takes_own_address = true;
	if (address > function->low && (!function->first_label || address < function->first_label))
		function->first_label = (uint32_t)address;
}

static void note_address(struct survey *survey, struct function *function, uint64_t address)
{
	mark(survey, address, MARK_TARGET | MARK_CALLED);
	if (!function || address >= survey->memory_size)
		return;
	if (function_has(function, address))
		note_label(function, address);
	else
		ARRAY_PUSH(survey->table_uses) = (struct table_use){
			(uint32_t)address, (uint32_t)(function - survey->functions.items)
		};
}

/* Any number may be an address, unless the code can be loaded anywhere. */
static void note_number(struct survey *survey, struct function *function, int64_t number)
{
	if (survey->file->header->e_type == ET_EXEC && number >= survey->low)
		note_address(survey, function, (uint64_t)number);
}

static void read_memory_operand(struct decoder *decoder, struct function *function,
				struct instruction *instruction, const cs_x86_op *operand)
{
	struct survey *survey = decoder->survey;
	uint64_t target = end_of(instruction) + (uint64_t)operand->mem.disp;

	if (instruction->kind == CALL_INDIRECT && operand->mem.base == X86_REG_RSP)
		instruction->kind = FIXED;
	if (operand->mem.base != X86_REG_RIP && operand->mem.base != X86_REG_EIP) {
		note_number(survey, function, operand->mem.disp);
		return;
	}
	instruction->target = (uint32_t)target;
	instruction->operand_at = find_displacement(decoder->decoded, (int32_t)operand->mem.disp);
	if (!instruction->operand_at || target > survey->memory_size ||
	    operand->mem.base == X86_REG_EIP)
		instruction->kind = FIXED;
	if (decoder->decoded->id == X86_INS_LEA)
		note_address(survey, function, target);
	else
		/* Code that is read as data must stay as it is. */
		mark_range(survey, target, target + operand->size + 1, MARK_TARGET);
}

static struct instruction read_instruction(struct decoder *decoder, struct function *function)
{
	const cs_insn *decoded = decoder->decoded;
	const cs_x86 *x86 = &decoded->detail->x86;
	struct survey *survey = decoder->survey;
	struct instruction instruction = { .address = (uint32_t)decoded->address,
					   .size = (uint8_t)decoded->size,
					   .kind = (uint8_t)kind_of(decoder) };
	bool is_branch = instruction.kind != PLAIN && instruction.kind != RETURN;

	for (size_t i = 0; instruction.kind != FILLER && i < x86->op_count; i++) {
		const cs_x86_op *operand = &x86->operands[i];

		if (operand->type == X86_OP_MEM) {
			read_memory_operand(decoder, function, &instruction, operand);
		} else if (operand->type == X86_OP_IMM && is_branch) {
			instruction.target = (uint32_t)operand->imm;
			note_branch(survey, function, &instruction);
			if ((uint64_t)operand->imm > survey->memory_size)
				instruction.kind = FIXED;
		} else if (operand->type == X86_OP_IMM) {
			note_number(survey, function, operand->imm);
		}
	}
	return instruction;
}

static bool decode_next(struct decoder *decoder, uint64_t *address, uint32_t end)
{
	const uint8_t *bytes = decoder->survey->memory + *address;
	size_t size = end - *address;

	return cs_disasm_iter(decoder->handle, &bytes, &size, address, decoder->decoded);
}

/* For code that cannot be decoded: any bytes that look like a branch may be one. */
static void guess_branches(struct survey *survey, uint64_t address, uint32_t end)
{
	for (; address < end; address++) {
		const uint8_t *bytes = survey->memory + address;
		int32_t distance;

		memcpy(&distance, bytes + 1, sizeof(distance));
		if (*bytes == 0xeb || (*bytes & 0xf0) == 0x70)
			mark(survey, address + 2 + (uint64_t)(int8_t)bytes[1], MARK_TARGET);
		if ((*bytes & 0xfe) == 0xe8 ||
		    (address && bytes[-1] == 0x0f && (*bytes & 0xf0) == 0x80))
			mark(survey, address + 5 + (uint64_t)distance, MARK_TARGET);
		mark(survey, address, MARK_INSTRUCTION);
	}
}

static void decode_function(struct decoder *decoder, struct function *function)
{
	struct survey *survey = decoder->survey;
	uint64_t address = function->low;

	function->first = survey->instructions.length;
	while (decode_next(decoder, &address, function->high)) {
		struct instruction instruction = read_instruction(decoder, function);

		ARRAY_PUSH(survey->instructions) = instruction;
		mark(survey, instruction.address, MARK_INSTRUCTION);
		function->has_indirect_jump |= instruction.kind == JUMP_INDIRECT;
	}
	function->count = survey->instructions.length - function->first;
	function->is_decoded = address == function->high;
	if (!function->is_decoded)
		guess_branches(survey, function->low, function->high);
}

static bool runs_on_into(const struct survey *survey, uint32_t address)
{
	if (!survey->instructions.length)
		return true;

	const struct instruction *last = &ARRAY_LAST(survey->instructions);

	return end_of(last) != address || falls_through(last);
}

/* Between functions: padding, or else constants and code without symbol or unwind entry. */
static void decode_gap(struct decoder *decoder, uint32_t start, uint32_t end)
{
	struct survey *survey = decoder->survey;
	uint64_t address = start;
	bool is_padding = !runs_on_into(survey, start);

	while (decode_next(decoder, &address, end)) {
		struct instruction instruction = read_instruction(decoder, NULL);

		mark(survey, instruction.address, MARK_INSTRUCTION);
		is_padding &= is_filler(survey, &instruction);
	}
	guess_branches(survey, address, end);
	if (is_padding && address == end)
		mark_range(survey, start, end, MARK_PADDING);
}

void survey_decode(struct survey *survey)
{
	struct decoder decoder = { .survey = survey };
	uint32_t done = survey->low;

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &decoder.handle) ||
	    cs_option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON) ||
	    !(decoder.decoded = cs_malloc(decoder.handle)))
		errx(EXIT_OWN_FAILURE, "this Capstone cannot decode x86-64");
	FOR_EACH (function, survey->functions) {
		decode_gap(&decoder, done, function->low);
		decode_function(&decoder, function);
		done = function->high;
	}
	/* Some linkers put constants and unwind tables in the same segment. */
	FOR_EACH (section, survey->file->sections)
		if ((section->sh_flags & SHF_EXECINSTR) && survey_has(survey, section->sh_addr) &&
		    section->sh_size <= survey->high - section->sh_addr &&
		    section->sh_addr + section->sh_size > done) {
			uint32_t start = (uint32_t)section->sh_addr;
			uint32_t end = (uint32_t)(start + section->sh_size);

			decode_gap(&decoder, start > done ? start : done, end);
			done = end;
		}
	cs_free(decoder.decoded, 1);
	cs_close(&decoder.handle);
}
