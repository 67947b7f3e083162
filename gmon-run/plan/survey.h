/* SPDX-License-Identifier: MIT */
/*
 * All that is known of a module's code before anything is patched.  It errs on the side
 * of too many ways in.  Addresses are link-time ones, and below 2 GB.
 */
#ifndef GMON_RUN_SURVEY_H
#define GMON_RUN_SURVEY_H

#include "common/elf/elf.h"
#include "common/elf/image.h"
#include "common/format/uncounted.h"
#include "plan/instruction.h"
#include "rules.h"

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
	size_t first, count; /* of its instructions */
	size_t rule; /* as in rules_match_function */
	bool has_size, is_decoded;
	bool is_resolver; /* of an indirect function */
	bool is_fragment; /* no call starts here, as with a cold part that lies elsewhere */
	bool may_be_fragment;
	bool takes_own_address, has_indirect_jump, jumps_out, computes_jumps;
	uint32_t first_label; /* the lowest such address after its start, or 0 */
	uint32_t table_count; /* for its switch statements */
};

enum mark {
	MARK_INSTRUCTION = 1 << 0, /* starts here */
	MARK_TARGET = 1 << 1, /* execution may arrive here by other ways than from the one before */
	MARK_CALLED = 1 << 2, /* directly, or its address is known to other code */
	MARK_LOOP = 1 << 3, /* its own function may jump here */
	MARK_INNER = 1 << 4, /* reached as only the inside of a function is */
	MARK_PADDING = 1 << 5, /* a byte that never runs */
	MARK_TAKEN = 1 << 6, /* a byte that a patch stands for, or is written to */
};

/* An address outside itself that a function refers to, which may be that of a table of jumps. */
struct table_use {
	uint32_t address, function;
};

struct stretch {
	uint32_t low, high;
};

struct code_segment {
	uint32_t low, high;
	bool is_writable;
};

/* All zero is empty. */
struct survey {
	const struct gmon_elf *file;
	uint8_t *memory; /* the file as it is loaded, from address 0 */
	size_t memory_size;
	struct gmon_buffer buffer; /* of that memory */
	struct gmon_image image; /* in that buffer, for its unwind tables */
	ARRAY(struct code_segment) segments; /* in order */
	uint32_t low, high; /* from the first of them to the last */
	uint8_t *marks; /* for those bytes */
	bool has_v8_builtins;
	ARRAY(struct function) functions; /* in order, without overlap */
	ARRAY(struct instruction) instructions; /* of the functions */
	ARRAY(struct table_use) table_uses;
	ARRAY(uint32_t) callable_imports; /* see imports.h */
	ARRAY(struct stretch) strays; /* between functions, and more than padding */
};

/* Returns why nothing in the file can be patched, or no reason. */
enum gmon_reason survey_init(struct survey *survey, const struct gmon_elf *file,
			     const struct rules *rules);
void survey_fini(struct survey *survey);

/* The one that has the address, or NULL. */
static inline const struct code_segment *survey_segment_at(const struct survey *survey,
							   uint64_t address)
{
	FOR_EACH (segment, survey->segments)
		if (address >= segment->low && address < segment->high)
			return segment;
	return NULL;
}

static inline bool survey_has(const struct survey *survey, uint64_t address)
{
	return survey_segment_at(survey, address);
}

static inline unsigned marks_at(const struct survey *survey, uint64_t address)
{
	return survey_has(survey, address) ? survey->marks[address - survey->low] : 0;
}

static inline void mark(struct survey *survey, uint64_t address, unsigned marks)
{
	if (survey_has(survey, address))
		survey->marks[address - survey->low] |= (uint8_t)marks;
}

static inline void mark_range(struct survey *survey, uint64_t from, uint64_t to, unsigned marks)
{
	for (; from < to; from++)
		mark(survey, from, marks);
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

static inline bool is_filler(const struct survey *survey, const struct instruction *instruction)
{
	return instruction->kind == FILLER || survey->memory[instruction->address] == BREAKPOINT;
}

/* For FOR_EACH. */
struct code {
	const struct instruction *items;
	size_t length;
};

static inline struct code code_of(const struct survey *survey, const struct function *function)
{
	return (struct code){ survey->instructions.items + function->first, function->count };
}

static inline bool function_has(const struct function *function, uint64_t address)
{
	return address >= function->low && address < function->high;
}

/* The one that has the address, or NULL. */
struct function *survey_function_at(const struct survey *survey, uint64_t address);

enum stack_state { STACK_UNKNOWN, STACK_AS_AT_ENTRY, STACK_OTHER };

/* By the unwind table. */
enum stack_state survey_stack_at(const struct survey *survey, uint32_t address);

/* Whether the table gives the same way to the caller at both, which may be none. */
bool survey_frames_agree(const struct survey *survey, uint32_t one, uint32_t other);

/* Its steps, in order. */
void survey_find_functions(struct survey *survey, const struct rules *rules);
void survey_decode(struct survey *survey);
void survey_find_targets(struct survey *survey);
void survey_find_imports(struct survey *survey);
void survey_judge(struct survey *survey);

#endif
