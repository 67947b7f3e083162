/* SPDX-License-Identifier: MIT */
/* Decodes all the code, and marks what its instructions point to. */
#include "scan/steps.h"

struct sweep {
	struct code_map *map;
	struct decoder decoder;
	struct decoded decoded; /* the latest instruction */
	uint32_t address; /* of the next instruction */
};

static void note_branch(struct code_map *map, const struct function *function,
			const struct instruction *branch)
{
	unsigned marks = branch->kind == CALL ? MARK_CALLED : 0;

	if (branch->kind != CALL && function && function_has(function, branch->target))
		marks = MARK_LOOP;
	else if (branch->kind != CALL && branch->kind != JUMP)
		marks = MARK_INNER;
	mark(map, branch->target, MARK_TARGET | marks);
}

static void note_label(struct function *function, uint64_t address)
{
	function->takes_own_address = true;
	if (address > function->low && (!function->first_label || address < function->first_label))
		function->first_label = (uint32_t)address;
}

static void note_address(struct code_map *map, struct function *function, uint64_t address)
{
	mark(map, address, MARK_TARGET | MARK_CALLED);
	if (!function || address >= map->memory_size)
		return;
	if (function_has(function, address))
		note_label(function, address);
	else
		ARRAY_PUSH(map->table_uses) = (struct table_use){
			(uint32_t)address, (uint32_t)(function - map->functions.items)
		};
}

/* Any number may be an address, unless the code can be loaded anywhere. */
static void note_number(struct code_map *map, struct function *function, int64_t number)
{
	if (map->file->header->e_type == ET_EXEC && number >= map->low)
		note_address(map, function, (uint64_t)number);
}

/* Fails at the end, and where the bytes cannot be decoded. */
static bool decode_next(struct sweep *sweep, uint32_t end)
{
	return decoder_read(&sweep->decoder, &sweep->decoded, sweep->map->memory + sweep->address,
			    end - sweep->address, sweep->address);
}

/* Marks what the latest instruction points to, and steps over it. */
static struct instruction take_decoded(struct sweep *sweep, struct function *function)
{
	struct code_map *map = sweep->map;
	const struct decoded *decoded = &sweep->decoded;
	struct instruction instruction = { sweep->address, (uint32_t)decoded->target, decoded->size,
					   (uint8_t)decoded->kind, decoded->operand_at };

	FOR_EACH (number, decoded->numbers)
		note_number(map, function, *number);
	if (decoded->use == BRANCHES_THERE)
		note_branch(map, function, &instruction);
	if (decoded->use == TAKES_ADDRESS)
		note_address(map, function, decoded->target);
	/* Code that is read as data must stay as it is. */
	if (decoded->use == ACCESSES_MEMORY)
		mark_range(map, decoded->target, decoded->target + decoded->access_size + 1,
			   MARK_TARGET);
	if (decoded->target > map->memory_size)
		instruction.kind = FIXED;
	mark(map, instruction.address, MARK_INSTRUCTION);
	sweep->address += decoded->size;
	return instruction;
}

/* For code that cannot be decoded: any bytes that look like a branch may be one. */
static void guess_branches(struct code_map *map, uint64_t address, uint32_t end)
{
	for (; address < end; address++) {
		const uint8_t *bytes = map->memory + address;
		int32_t distance;

		memcpy(&distance, bytes + 1, sizeof(distance));
		if (*bytes == 0xeb || (*bytes & 0xf0) == 0x70)
			mark(map, address + 2 + (uint64_t)(int8_t)bytes[1], MARK_TARGET);
		if ((*bytes & 0xfe) == 0xe8 ||
		    (address && bytes[-1] == 0x0f && (*bytes & 0xf0) == 0x80))
			mark(map, address + 5 + (uint64_t)distance, MARK_TARGET);
		mark(map, address, MARK_INSTRUCTION);
	}
}

static void decode_function(struct sweep *sweep, struct function *function)
{
	struct code_map *map = sweep->map;

	function->first = map->instructions.length;
	for (sweep->address = function->low; decode_next(sweep, function->high);) {
		struct instruction instruction = take_decoded(sweep, function);

		ARRAY_PUSH(map->instructions) = instruction;
		function->has_indirect_jump |= instruction.kind == JUMP_INDIRECT;
		function->jumps_out |= is_direct_jump(&instruction) &&
				       !function_has(function, instruction.target);
	}
	function->count = map->instructions.length - function->first;
	function->is_decoded = sweep->address == function->high;
	if (!function->is_decoded)
		guess_branches(map, function->low, function->high);
}

static bool falls_into(const struct code_map *map, uint32_t address)
{
	if (!map->instructions.length)
		return true;

	const struct instruction *last = &ARRAY_LAST(map->instructions);

	return end_of(last) != address || falls_through(last);
}

/* A gap between functions is padding, or else constants and code without symbol or unwind entry. */
static void decode_gap(struct sweep *sweep, uint32_t start, uint32_t end)
{
	struct code_map *map = sweep->map;
	bool is_all_filler = true;

	for (sweep->address = start; decode_next(sweep, end);) {
		struct instruction instruction = take_decoded(sweep, NULL);

		is_all_filler &= is_filler(map, &instruction);
	}
	guess_branches(map, sweep->address, end);
	if (!is_all_filler || sweep->address != end)
		ARRAY_PUSH(map->unknown_code) = (struct code_range){ start, end };
	else if (!falls_into(map, start))
		mark_range(map, start, end, MARK_PADDING);
}

static void decode_segment(struct sweep *sweep, const struct code_segment *segment)
{
	struct code_map *map = sweep->map;
	uint32_t done = segment->low;

	FOR_EACH (function, map->functions)
		if (code_map_segment_at(map, function->low) == segment) {
			decode_gap(sweep, done, function->low);
			decode_function(sweep, function);
			done = function->high;
		}
	/* Some linkers put constants and unwind tables in the same segment. */
	FOR_EACH (section, map->file->sections)
		if ((section->sh_flags & SHF_EXECINSTR) &&
		    code_map_segment_at(map, section->sh_addr) == segment &&
		    section->sh_size <= segment->high - section->sh_addr &&
		    section->sh_addr + section->sh_size > done) {
			uint32_t start = (uint32_t)section->sh_addr;
			uint32_t end = (uint32_t)(start + section->sh_size);

			decode_gap(sweep, start > done ? start : done, end);
			done = end;
		}
}

void scan_instructions(struct code_map *map)
{
	struct sweep sweep = { .map = map };

	if (!decoder_init(&sweep.decoder))
		errx(EXIT_OWN_FAILURE, "this Capstone cannot decode x86-64");
	FOR_EACH (segment, map->segments)
		decode_segment(&sweep, segment);
	decoder_fini(&sweep.decoder);
}
