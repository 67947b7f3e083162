/* SPDX-License-Identifier: MIT */
/*
 * All that is known of a module's code before anything is patched: its functions, its instructions,
 * and a set of marks for each byte.  When in doubt, a byte is marked as one that execution may jump
 * to, which only keeps a patch away.  Addresses are link-time ones, and below 2 GB.
 */
#ifndef GMON_RUN_SCAN_CODE_MAP_H
#define GMON_RUN_SCAN_CODE_MAP_H

#include "base/memory.h"
#include "base/text.h"
#include "common/elf/elf.h"
#include "common/elf/image.h"
#include "scan/decoder.h"

enum { BREAKPOINT = 0xcc };

struct instruction {
	uint32_t address;
	uint32_t target; /* of a direct branch, or of an operand that is relative to %rip */
	uint8_t size, kind;
	uint8_t operand_at; /* where that operand's displacement is, or 0 */
};

struct function {
	uint32_t low, high;
	const char *name; /* NULL if only the unwind table knows it */
	size_t first, count; /* its part of the map's instructions */
	size_t rule; /* as in patch_rules_match_function */
	bool has_size, is_decoded;
	bool is_resolver; /* of an indirect function */
	bool is_fragment; /* no call starts here, as with a cold part that lies elsewhere */
	bool may_be_fragment; /* it has no name, and nothing is known to call it */
	bool takes_own_address, has_indirect_jump, jumps_out, computes_jumps;
	uint32_t first_label; /* the lowest address after its start that it takes, or 0 */
	uint32_t table_count; /* of the jump tables of its switch statements */
};

enum mark {
	MARK_INSTRUCTION = 1 << 0, /* an instruction starts here */
	MARK_TARGET = 1 << 1, /* reached by other ways than from the instruction before */
	MARK_CALLED = 1 << 2, /* it is called, or its address is known to other code */
	MARK_LOOP = 1 << 3, /* its own function may jump here */
	MARK_INNER = 1 << 4, /* reached by a conditional jump, a switch or an exception */
	MARK_PADDING = 1 << 5, /* a byte that never runs */
	MARK_TAKEN = 1 << 6, /* a patch has moved or overwritten this byte */
};

/* An address outside itself that a function refers to, which may be that of a table of jumps. */
struct table_use {
	uint32_t address, function;
};

struct code_range {
	uint32_t low, high;
};

struct code_segment {
	uint32_t low, high;
	bool is_writable;
};

/* All zero is empty. */
struct code_map {
	const struct gmon_elf *file;
	uint8_t *memory; /* the file as it is loaded, from address 0 */
	size_t memory_size;
	struct gmon_buffer buffer; /* of that memory */
	struct gmon_image image; /* in that buffer, for its unwind tables */
	ARRAY(struct code_segment) segments; /* in order */
	uint32_t low, high; /* the range that the segments span */
	uint8_t *marks; /* for each byte of that range, bits of enum mark */
	bool has_v8_builtins;
	ARRAY(struct function) functions; /* in order, without overlap */
	ARRAY(struct instruction) instructions; /* of the functions */
	ARRAY(struct table_use) table_uses;
	ARRAY(uint32_t) callable_imports; /* see imports.h */
	ARRAY(struct code_range) unknown_code; /* what lies between functions, and is no padding */
};

void code_map_fini(struct code_map *map);

/* The segment of code that has the address, or NULL. */
static inline const struct code_segment *code_map_segment_at(const struct code_map *map,
							     uint64_t address)
{
	FOR_EACH (segment, map->segments)
		if (address >= segment->low && address < segment->high)
			return segment;
	return NULL;
}

static inline bool code_map_has(const struct code_map *map, uint64_t address)
{
	return code_map_segment_at(map, address);
}

static inline unsigned marks_at(const struct code_map *map, uint64_t address)
{
	return code_map_has(map, address) ? map->marks[address - map->low] : 0;
}

static inline void mark(struct code_map *map, uint64_t address, unsigned marks)
{
	if (code_map_has(map, address))
		map->marks[address - map->low] |= (uint8_t)marks;
}

static inline void mark_range(struct code_map *map, uint64_t from, uint64_t to, unsigned marks)
{
	for (; from < to; from++)
		mark(map, from, marks);
}

static inline uint32_t end_of(const struct instruction *instruction)
{
	return instruction->address + instruction->size;
}

static inline bool falls_through(const struct instruction *instruction)
{
	return instruction->kind < JUMP;
}

static inline bool is_direct_jump(const struct instruction *instruction)
{
	return instruction->kind == JUMP || instruction->kind == JUMP_IF;
}

static inline bool is_filler(const struct code_map *map, const struct instruction *instruction)
{
	return instruction->kind == FILLER || map->memory[instruction->address] == BREAKPOINT;
}

/* The instructions of one function. */
struct code {
	const struct instruction *items;
	size_t length;
};

static inline struct code code_of(const struct code_map *map, const struct function *function)
{
	return (struct code){ map->instructions.items + function->first, function->count };
}

static inline bool function_has(const struct function *function, uint64_t address)
{
	return address >= function->low && address < function->high;
}

/* The function that has the address, or NULL. */
struct function *code_map_function_at(const struct code_map *map, uint64_t address);

enum stack_state { STACK_UNKNOWN, STACK_AS_AT_ENTRY, STACK_OTHER };

/* Whether the unwind table says that only the return address is on the stack at the address. */
enum stack_state code_map_stack_at(const struct code_map *map, uint32_t address);

/* Whether the unwind table has the same rule at both addresses, or no rule at either. */
bool code_map_frames_agree(const struct code_map *map, uint32_t one, uint32_t other);

#endif
