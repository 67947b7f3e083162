/* SPDX-License-Identifier: MIT */
#include "plan/exits.h"

/* As most cold parts do: it throws, aborts or jumps back. */
static bool never_ends_call(const struct survey *survey, const struct function *part,
			    const struct function *owner)
{
	struct code code = code_of(survey, part);

	FOR_EACH (at, code)
		if (at->kind == RETURN || at->kind == JUMP_INDIRECT ||
		    (is_direct_jump(at) && !function_has(part, at->target) &&
		     !function_has(owner, at->target)))
			return false;
	return part->is_decoded;
}

static const char *judge_jump(struct exits *exits, const struct survey *survey,
			      const struct function *function, const struct instruction *jump)
{
	const struct function *other = survey_function_at(survey, jump->target);

	if (other && (other->is_fragment || other->may_be_fragment || other->low != jump->target))
		return never_ends_call(survey, other, function) ?
			       NULL :
			       "it may end in a part that lies elsewhere";
	if (survey_stack_at(survey, jump->address) == STACK_OTHER)
		return "it jumps away with its frame still open";
	ARRAY_PUSH(*exits) = jump;
	return NULL;
}

/* Without a frame, a switch statement looks like a tail call through a pointer. */
static const char *judge_indirect_jumps(struct exits *exits, const struct survey *survey,
					const struct function *function, struct exits doubtful,
					size_t framed)
{
	if (!doubtful.length || (!framed && doubtful.length == function->table_count))
		return NULL;
	if (function->table_count > framed)
		return "an indirect jump may or may not leave it";
	FOR_EACH (jump, doubtful) {
		if (survey_stack_at(survey, (*jump)->address) == STACK_UNKNOWN)
			return "it has an indirect jump, and no unwind entry";
		ARRAY_PUSH(*exits) = *jump;
	}
	return NULL;
}

static int by_place(const void *left, const void *right)
{
	ORDER_BY(*(const struct instruction *const *)left,
		 *(const struct instruction *const *)right);
	return 0;
}

const char *exits_find(struct exits *exits, const struct survey *survey,
		       const struct function *function)
{
	struct code code = code_of(survey, function);
	struct exits doubtful = { 0 };
	const char *problem = NULL;
	size_t framed = 0;

	exits->length = 0;
	if (function->computes_jumps)
		return "it computes the targets of its jumps";
	for (const struct instruction *at = code.items; !problem && at < code.items + code.length;
	     at++) {
		if (at->kind == RETURN && survey_stack_at(survey, at->address) == STACK_OTHER)
			problem = "it uses a return as a jump";
		else if (at->kind == RETURN || (at->kind == JUMP_INDIRECT && at->operand_at))
			ARRAY_PUSH(*exits) = at;
		else if (at->kind == JUMP_INDIRECT &&
			 survey_stack_at(survey, at->address) == STACK_OTHER)
			framed++;
		else if (at->kind == JUMP_INDIRECT)
			ARRAY_PUSH(doubtful) = at;
		else if (is_direct_jump(at) && !function_has(function, at->target))
			problem = judge_jump(exits, survey, function, at);
	}
	if (!problem)
		problem = judge_indirect_jumps(exits, survey, function, doubtful, framed);
	free(doubtful.items);
	ARRAY_SORT(*exits, by_place);
	return problem;
}

bool exits_have(const struct exits *exits, const struct instruction *instruction)
{
	return exits->length &&
	       bsearch(&instruction, exits->items, exits->length, sizeof(*exits->items), by_place);
}

bool call_may_end_unseen(const struct survey *survey, const struct instruction *call)
{
	if (call->kind != CALL)
		return call->kind == CALL_INDIRECT;

	const struct function *callee = survey_function_at(survey, call->target);

	return !callee || callee->jumps_out || callee->has_indirect_jump;
}
