/* SPDX-License-Identifier: MIT */
#include "plan/exits.h"

/* Whether the part only throws, aborts or jumps back into its owner, as most cold parts do. */
static bool never_ends_call(const struct code_map *map, const struct function *part,
			    const struct function *owner)
{
	struct code code = code_of(map, part);

	FOR_EACH (at, code)
		if (at->kind == RETURN || at->kind == JUMP_INDIRECT ||
		    (is_direct_jump(at) && !function_has(part, at->target) &&
		     !function_has(owner, at->target)))
			return false;
	return part->is_decoded;
}

static const char *check_direct_jump(struct exits *exits, const struct code_map *map,
				     const struct function *function,
				     const struct instruction *jump)
{
	const struct function *other = code_map_function_at(map, jump->target);

	if (other && (other->is_fragment || other->may_be_fragment || other->low != jump->target))
		return never_ends_call(map, other, function) ?
			       NULL :
			       "it may end in a part that lies elsewhere";
	if (code_map_stack_at(map, jump->address) == STACK_OTHER)
		return "it jumps away with its frame still open";
	ARRAY_PUSH(*exits) = jump;
	return NULL;
}

/* Without a frame, a switch statement looks like a tail call through a pointer. */
static const char *check_indirect_jumps(struct exits *exits, const struct code_map *map,
					const struct function *function, struct exits doubtful,
					size_t framed)
{
	if (!doubtful.length || (!framed && doubtful.length == function->table_count))
		return NULL;
	if (function->table_count > framed)
		return "an indirect jump may or may not leave it";
	FOR_EACH (jump, doubtful) {
		if (code_map_stack_at(map, (*jump)->address) == STACK_UNKNOWN)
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

const char *exits_find(struct exits *exits, const struct code_map *map,
		       const struct function *function)
{
	struct code code = code_of(map, function);
	struct exits doubtful = { 0 };
	const char *problem = NULL;
	size_t framed = 0;

	exits->length = 0;
	if (function->computes_jumps)
		return "it computes the targets of its jumps";
	for (const struct instruction *at = code.items; !problem && at < code.items + code.length;
	     at++) {
		if (at->kind == RETURN && code_map_stack_at(map, at->address) == STACK_OTHER)
			problem = "it uses a return as a jump";
		else if (at->kind == RETURN || (at->kind == JUMP_INDIRECT && at->operand_at))
			ARRAY_PUSH(*exits) = at;
		else if (at->kind == JUMP_INDIRECT &&
			 code_map_stack_at(map, at->address) == STACK_OTHER)
			framed++;
		else if (at->kind == JUMP_INDIRECT)
			ARRAY_PUSH(doubtful) = at;
		else if (is_direct_jump(at) && !function_has(function, at->target))
			problem = check_direct_jump(exits, map, function, at);
	}
	if (!problem)
		problem = check_indirect_jumps(exits, map, function, doubtful, framed);
	free(doubtful.items);
	ARRAY_SORT(*exits, by_place);
	return problem;
}

bool exits_have(const struct exits *exits, const struct instruction *instruction)
{
	return exits->length &&
	       bsearch(&instruction, exits->items, exits->length, sizeof(*exits->items), by_place);
}

bool call_may_end_unseen(const struct code_map *map, const struct instruction *call)
{
	if (call->kind != CALL)
		return call->kind == CALL_INDIRECT;

	const struct function *callee = code_map_function_at(map, call->target);

	return !callee || callee->jumps_out || callee->has_indirect_jump;
}
