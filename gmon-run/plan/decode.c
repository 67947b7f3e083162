/* SPDX-License-Identifier: MIT */
/* Decodes all the code, and marks what its instructions point to. */
#include "plan/survey.h"

struct sweep {
	struct survey *survey;
	struct decoder decoder;
	struct decoded decoded; /* the latest */
	uint32_t address; /* of the next */
};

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

/* Fails at the end, and where the bytes cannot be decoded. */
static bool decode_next(struct sweep *sweep, uint32_t end)
{
	return decoder_read(&sweep->decoder, &sweep->decoded,
			    sweep->survey->memory + sweep->address, end - sweep->address,
			    sweep->address);
}

/* Marks what the latest instruction points to, and steps over it. */
static struct instruction take_decoded(struct sweep *sweep, struct function *function)
{
	struct survey *survey = sweep->survey;
	const struct decoded *decoded = &sweep->decoded;
	struct instruction instruction = { sweep->address, (uint32_t)decoded->target, decoded->size,
					   (uint8_t)decoded->kind, decoded->operand_at };

	FOR_EACH (number, decoded->numbers)
		note_number(survey, function, *number);
	if (decoded->use == BRANCHES_THERE)
		note_branch(survey, function, &instruction);
	if (decoded->use == TAKES_ADDRESS)
		note_address(survey, function, decoded->target);
	/* Code that is read as data must stay as it is. */
	if (decoded->use == ACCESSES_MEMORY)
		mark_range(survey, decoded->target, decoded->target + decoded->access_size + 1,
			   MARK_TARGET);
	if (decoded->target > survey->memory_size)
		instruction.kind = FIXED;
	mark(survey, instruction.address, MARK_INSTRUCTION);
	sweep->address += decoded->size;
	return instruction;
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

static void decode_function(struct sweep *sweep, struct function *function)
{
	struct survey *survey = sweep->survey;

	function->first = survey->instructions.length;
	for (sweep->address = function->low; decode_next(sweep, function->high);) {
		struct instruction instruction = take_decoded(sweep, function);

		ARRAY_PUSH(survey->instructions) = instruction;
		function->has_indirect_jump |= instruction.kind == JUMP_INDIRECT;
		function->jumps_out |= is_direct_jump(&instruction) &&
				       !function_has(function, instruction.target);
	}
	function->count = survey->instructions.length - function->first;
	function->is_decoded = sweep->address == function->high;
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
static void decode_gap(struct sweep *sweep, uint32_t start, uint32_t end)
{
	struct survey *survey = sweep->survey;
	bool is_all_filler = true;

	for (sweep->address = start; decode_next(sweep, end);) {
		struct instruction instruction = take_decoded(sweep, NULL);

		is_all_filler &= is_filler(survey, &instruction);
	}
	guess_branches(survey, sweep->address, end);
	if (!is_all_filler || sweep->address != end)
		ARRAY_PUSH(survey->strays) = (struct stretch){ start, end };
	else if (!runs_on_into(survey, start))
		mark_range(survey, start, end, MARK_PADDING);
}

static void decode_segment(struct sweep *sweep, const struct code_segment *segment)
{
	struct survey *survey = sweep->survey;
	uint32_t done = segment->low;

	FOR_EACH (function, survey->functions)
		if (survey_segment_at(survey, function->low) == segment) {
			decode_gap(sweep, done, function->low);
			decode_function(sweep, function);
			done = function->high;
		}
	/* Some linkers put constants and unwind tables in the same segment. */
	FOR_EACH (section, survey->file->sections)
		if ((section->sh_flags & SHF_EXECINSTR) &&
		    survey_segment_at(survey, section->sh_addr) == segment &&
		    section->sh_size <= segment->high - section->sh_addr &&
		    section->sh_addr + section->sh_size > done) {
			uint32_t start = (uint32_t)section->sh_addr;
			uint32_t end = (uint32_t)(start + section->sh_size);

			decode_gap(sweep, start > done ? start : done, end);
			done = end;
		}
}

void survey_decode(struct survey *survey)
{
	struct sweep sweep = { .survey = survey };

	if (!decoder_init(&sweep.decoder))
		errx(EXIT_OWN_FAILURE, "this Capstone cannot decode x86-64");
	FOR_EACH (segment, survey->segments)
		decode_segment(&sweep, segment);
	decoder_fini(&sweep.decoder);
}
