/* SPDX-License-Identifier: MIT */
/*
 * With all targets marked, this decides which functions are only parts of others, which bytes are
 * padding, and which code is too doubtful to be moved.
 */
#include "scan/steps.h"

/*
 * A branch into the middle of an instruction shows that one of the two functions was decoded
 * wrongly.  Skipping a lock prefix is the one exception that real code makes.
 */
static void check_jump_target(struct code_map *map, struct function *function,
			      const struct instruction *jump)
{
	enum { LOCK = 0xf0 };
	struct function *reached = code_map_function_at(map, jump->target);

	if (reached && !(marks_at(map, jump->target) & MARK_INSTRUCTION) &&
	    map->memory[jump->target - 1] != LOCK)
		function->is_decoded = reached->is_decoded = false;
}

static bool jumps_into_another(const struct code_map *map, const struct function *function,
			       const struct instruction *jump)
{
	const struct function *other = code_map_function_at(map, jump->target);

	return other && other != function && other->low != jump->target;
}

static void classify_by_jumps(struct code_map *map, struct function *function)
{
	struct code code = code_of(map, function);
	unsigned marks = marks_at(map, function->low);
	bool is_program_start = function->low == map->file->header->e_entry &&
				gmon_elf_interpreter(map->file);
	bool jumps_back = false;

	FOR_EACH (instruction, code)
		if (is_direct_jump(instruction)) {
			check_jump_target(map, function, instruction);
			jumps_back |= jumps_into_another(map, function, instruction);
		}
	function->may_be_fragment = !function->name && !(marks & MARK_CALLED);
	function->is_fragment = is_program_start ||
				code_map_stack_at(map, function->low) == STACK_OTHER ||
				(function->name && strstr(function->name, ".cold")) ||
				(function->may_be_fragment && (jumps_back || (marks & MARK_INNER)));
}

static bool jumps_to(const struct code_map *map, const struct function *from,
		     const struct function *to)
{
	struct code code = code_of(map, from);

	FOR_EACH (instruction, code)
		if (is_direct_jump(instruction) && function_has(to, instruction->target))
			return true;
	return false;
}

static void mark_loops_through(struct code_map *map, const struct function *fragment)
{
	struct code code = code_of(map, fragment);

	FOR_EACH (jump, code) {
		const struct function *other = is_direct_jump(jump) ?
						       code_map_function_at(map, jump->target) :
						       NULL;

		if (other && other->low == jump->target && jumps_to(map, other, fragment))
			mark(map, jump->target, MARK_LOOP);
	}
}

/* Marks every byte as a target, so that no patch covers it and it is not taken for padding. */
static void mark_immovable(struct code_map *map, uint32_t from, uint32_t to)
{
	mark_range(map, from, to, MARK_TARGET);
}

/*
 * Code that nothing is known to reach is padding if it consists of no-ops.  Otherwise it is dead,
 * or data, or reached in an unknown way.  Returns whether the function has any of the second kind.
 */
static bool mark_unreached(struct code_map *map, const struct function *function)
{
	struct code code = code_of(map, function);
	bool is_reached = true, is_unexplained = false, has_unexplained = false;

	FOR_EACH (instruction, code) {
		if (marks_at(map, instruction->address) & MARK_TARGET)
			is_reached = true;
		is_unexplained = !is_reached && (is_unexplained || !is_filler(map, instruction));
		has_unexplained |= is_unexplained;
		if (is_unexplained)
			mark_immovable(map, instruction->address, end_of(instruction));
		else if (!is_reached)
			mark_range(map, instruction->address, end_of(instruction), MARK_PADDING);
		is_reached &= falls_through(instruction);
	}
	return has_unexplained;
}

/*
 * An indirect jump leaves the frame as it is, so it lands only where the unwind rule is the same.
 */
static bool may_land_at(const struct code_map *map, struct code code, uint32_t address)
{
	FOR_EACH (jump, code)
		if (jump->kind == JUMP_INDIRECT && !jump->operand_at &&
		    code_map_frames_agree(map, jump->address, address))
			return true;
	return false;
}

static void mark_computed_targets(struct code_map *map, const struct function *function)
{
	struct code code = code_of(map, function);
	bool may_land = false;

	FOR_EACH (instruction, code) {
		may_land = may_land || may_land_at(map, code, instruction->address);
		if (may_land)
			mark(map, instruction->address, MARK_TARGET | MARK_LOOP);
	}
}

static void classify_body(struct code_map *map, struct function *function)
{
	if (!function->is_decoded) {
		mark_immovable(map, function->low, function->high);
		return;
	}
	function->computes_jumps = (mark_unreached(map, function) || function->takes_own_address) &&
				   function->has_indirect_jump;
	if (function->computes_jumps)
		mark_computed_targets(map, function);
	/* An address that it takes in itself may start a table of constants, of unknown length. */
	if (function->first_label)
		mark_immovable(map, function->first_label, function->high);
}

/* After a jump into a run of no-ops, the rest of the run is executed, and so is no padding. */
static void trim_padding(struct code_map *map, const struct code_segment *segment)
{
	uint8_t *marks = map->marks;
	bool is_reached = false;

	for (uint32_t i = segment->low - map->low; i < segment->high - map->low; i++) {
		is_reached = (marks[i] & MARK_PADDING) && (is_reached || (marks[i] & MARK_TARGET));
		if (is_reached)
			marks[i] &= (uint8_t)~MARK_PADDING;
	}
}

void scan_classify(struct code_map *map)
{
	FOR_EACH (function, map->functions)
		classify_by_jumps(map, function);
	FOR_EACH (function, map->functions) {
		if (function->is_fragment)
			mark_loops_through(map, function);
		classify_body(map, function);
	}
	FOR_EACH (segment, map->segments)
		trim_padding(map, segment);
}
