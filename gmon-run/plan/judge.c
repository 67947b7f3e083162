/* SPDX-License-Identifier: MIT */
/* What follows from all the known ways into the code: what is a function, and what is in doubt. */
#include "plan/survey.h"

/* A branch into the middle of an instruction shows that the decoder has lost its step at either
 * end. */
static void check_step(struct survey *survey, struct function *function,
		       const struct instruction *jump)
{
	enum { LOCK = 0xf0 };
	struct function *reached = survey_function_at(survey, jump->target);

	if (reached && !(marks_at(survey, jump->target) & MARK_INSTRUCTION) &&
	    survey->memory[jump->target - 1] != LOCK)
		function->is_decoded = reached->is_decoded = false;
}

static bool jumps_into_another(const struct survey *survey, const struct function *function,
			       const struct instruction *jump)
{
	const struct function *other = survey_function_at(survey, jump->target);

	return other && other != function && other->low != jump->target;
}

static void judge_jumps(struct survey *survey, struct function *function)
{
	struct code code = code_of(survey, function);
	unsigned marks = marks_at(survey, function->low);
	bool is_program_start = function->low == survey->file->header->e_entry &&
				gmon_elf_interpreter(survey->file);
	bool jumps_back = false;

	FOR_EACH (instruction, code)
		if (is_direct_jump(instruction)) {
			check_step(survey, function, instruction);
			jumps_back |= jumps_into_another(survey, function, instruction);
		}
	function->may_be_fragment = !function->name && !(marks & MARK_CALLED);
	function->is_fragment = is_program_start ||
				survey_stack_at(survey, function->low) == STACK_OTHER ||
				(function->name && strstr(function->name, ".cold")) ||
				(function->may_be_fragment && (jumps_back || (marks & MARK_INNER)));
}

static bool jumps_to(const struct survey *survey, const struct function *from,
		     const struct function *to)
{
	struct code code = code_of(survey, from);

	FOR_EACH (instruction, code)
		if (is_direct_jump(instruction) && function_has(to, instruction->target))
			return true;
	return false;
}

static void mark_loops_through(struct survey *survey, const struct function *fragment)
{
	struct code code = code_of(survey, fragment);

	FOR_EACH (jump, code) {
		const struct function *other = is_direct_jump(jump) ?
						       survey_function_at(survey, jump->target) :
						       NULL;

		if (other && other->low == jump->target && jumps_to(survey, other, fragment))
			mark(survey, jump->target, MARK_LOOP);
	}
}

/* No window can hold these bytes, and they are not padding. */
static void pin(struct survey *survey, uint32_t from, uint32_t to)
{
	mark_range(survey, from, to, MARK_TARGET);
}

/*
 * What nothing is known to reach is padding if it looks so.  The rest is dead, or data,
 * or reached in an unknown way; returns whether there is any.
 */
static bool mark_unreached(struct survey *survey, const struct function *function)
{
	struct code code = code_of(survey, function);
	bool is_reached = true, is_strange = false, has_strange = false;

	FOR_EACH (instruction, code) {
		if (marks_at(survey, instruction->address) & MARK_TARGET)
			is_reached = true;
		is_strange = !is_reached && (is_strange || !is_filler(survey, instruction));
		has_strange |= is_strange;
		if (is_strange)
			pin(survey, instruction->address, end_of(instruction));
		else if (!is_reached)
			mark_range(survey, instruction->address, end_of(instruction), MARK_PADDING);
		is_reached &= falls_through(instruction);
	}
	return has_strange;
}

/* A jump does not change the frame, so it cannot land in the code that builds that. */
static bool may_land_at(const struct survey *survey, struct code code, uint32_t address)
{
	FOR_EACH (jump, code)
		if (jump->kind == JUMP_INDIRECT && !jump->operand_at &&
		    survey_frames_agree(survey, jump->address, address))
			return true;
	return false;
}

static void mark_computed_targets(struct survey *survey, const struct function *function)
{
	struct code code = code_of(survey, function);
	bool may_land = false;

	FOR_EACH (instruction, code) {
		may_land = may_land || may_land_at(survey, code, instruction->address);
		if (may_land)
			mark(survey, instruction->address, MARK_TARGET | MARK_LOOP);
	}
}

static void judge_body(struct survey *survey, struct function *function)
{
	if (!function->is_decoded) {
		pin(survey, function->low, function->high);
		return;
	}
	function->computes_jumps = (mark_unreached(survey, function) ||
				    function->takes_own_address) &&
				   function->has_indirect_jump;
	if (function->computes_jumps)
		mark_computed_targets(survey, function);
	/* It may be the start of a table of constants, whose length is not known. */
	if (function->first_label)
		pin(survey, function->first_label, function->high);
}

/* A way into a run of no-ops leads through the rest of it. */
static void trim_padding(struct survey *survey, const struct code_segment *segment)
{
	uint8_t *marks = survey->marks;
	bool is_reached = false;

	for (uint32_t i = segment->low - survey->low; i < segment->high - survey->low; i++) {
		is_reached = (marks[i] & MARK_PADDING) && (is_reached || (marks[i] & MARK_TARGET));
		if (is_reached)
			marks[i] &= (uint8_t)~MARK_PADDING;
	}
}

void survey_judge(struct survey *survey)
{
	FOR_EACH (function, survey->functions)
		judge_jumps(survey, function);
	FOR_EACH (function, survey->functions) {
		if (function->is_fragment)
			mark_loops_through(survey, function);
		judge_body(survey, function);
	}
	FOR_EACH (segment, survey->segments)
		trim_padding(survey, segment);
}
