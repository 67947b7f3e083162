/* SPDX-License-Identifier: MIT */
/* The format is that of sections 6, 7 and 10.3 of the Exception Handling ABI for ARM. */
#include "unwind/arm/exidx.h"

enum { CANNOT_UNWIND = 1, FINISH = 0xb0, WORD = 4 };
#define IS_COMPACT 0x80000000u

/* A row of the table.  Both words may be offsets of 31 bits, which count from the word itself. */
struct row {
	uint32_t start, content;
};

/* What a row says, with the addresses worked out. */
struct function {
	uintptr_t start, program;
};

/* The bytes of each word come highest first. */
struct program {
	const uint32_t *words;
	unsigned at, end;
};

static uintptr_t follow_offset(uintptr_t address, uint32_t word)
{
	return address + (uintptr_t)((int32_t)(word << 1) >> 1);
}

static bool find_function(struct function *function, const struct gmon_image *image,
			  uintptr_t address)
{
	const uintptr_t table = image->unwind_table;
	size_t low = 0, high = table ? image->unwind_size / sizeof(struct row) : 0;
	const struct row *rows = high ? gmon_memory_read(image->memory, table, sizeof(*rows)) :
					NULL;

	/* Checking each page would cost more than the search.  The table lies in one segment. */
	if (!rows ||
	    !gmon_memory_read(image->memory, table + (high - 1) * sizeof(*rows), sizeof(*rows)))
		return false;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (follow_offset(table + middle * sizeof(*rows), rows[middle].start) <= address)
			low = middle;
		else
			high = middle;
	}

	const uintptr_t row_at = table + low * sizeof(*rows), content_at = row_at + WORD;
	const uint32_t content = rows[low].content;

	function->start = follow_offset(row_at, rows[low].start);
	function->program = content & IS_COMPACT ? content_at : follow_offset(content_at, content);
	return function->start <= address && content != CANNOT_UNWIND;
}

/* GCC's personality routines have the same instructions behind them, with their number first. */
static bool open_program(struct program *program, const struct gmon_memory *memory,
			 uintptr_t address)
{
	const uint32_t *first = gmon_memory_read(memory, address, WORD);

	if (!first)
		return false;
	if (*first >> 24 == IS_COMPACT >> 24) {
		*program = (struct program){ .at = 1, .end = WORD };
	} else if (*first & IS_COMPACT) {
		*program = (struct program){ .at = 2, .end = WORD * (1 + (*first >> 16 & 0xff)) };
	} else {
		address += WORD;
		first = gmon_memory_read(memory, address, WORD);
		if (!first)
			return false;
		*program = (struct program){ .at = 1, .end = WORD * (1 + (*first >> 24)) };
	}
	program->words = gmon_memory_read(memory, address, program->end);
	return program->words;
}

static unsigned next_byte(struct program *program)
{
	unsigned at = program->at++;

	return at < program->end ? program->words[at / WORD] >> (24 - 8 * (at % WORD)) & 0xff :
				   FINISH;
}

/* While the program runs, offsets count from the base register.  gmon_exidx_find converts them. */
static void pop(struct gmon_rule *rule, unsigned registers)
{
	/* An empty set is how a table refuses to unwind. */
	rule->is_known &= registers != 0;
	for (unsigned number = 0; number <= GMON_DWARF_PC; number++) {
		if (!(registers >> number & 1))
			continue;

		enum gmon_followed followed = gmon_followed_as(number, GMON_DWARF_LINK);

		if (followed != GMON_FOLLOWED_COUNT) {
			rule->savings[followed] = GMON_SAVED_FROM_BASE;
			rule->offsets[followed] = rule->base_offset;
		}
		rule->is_known &= number != GMON_DWARF_SP && number != GMON_DWARF_PC;
		rule->base_offset += WORD;
	}
}

static void take_base(struct gmon_rule *rule, unsigned number)
{
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		rule->is_known &= rule->savings[i] == GMON_UNCHANGED;
	rule->base_register = (uint8_t)number;
	rule->base_offset = 0;
}

static int32_t read_large_step(struct program *program)
{
	uint32_t words = 0, byte = 0x80;

	for (unsigned shift = 0; (byte & 0x80) && shift < 28; shift += 7)
		words |= ((byte = next_byte(program)) & 0x7f) << shift;
	return (int32_t)(0x204 + words * WORD);
}

static void run(struct gmon_rule *rule, unsigned code, struct program *program)
{
	int32_t low = (int32_t)(code & 0x3f);

	if (code < 0x80)
		rule->base_offset += (code < 0x40 ? WORD : -WORD) * (low + 1);
	else if (code < 0x90)
		pop(rule, ((code & 0xf) << 8 | next_byte(program)) << 4);
	else if (code < 0xa0)
		take_base(rule, code & 0xf);
	else if (code < FINISH)
		pop(rule, ((2u << (code & 7)) - 1) << 4 | (code & 8 ? 1u << GMON_DWARF_LINK : 0));
	else if (code == 0xb1)
		pop(rule, next_byte(program) & 0xf);
	else if (code == 0xb2)
		rule->base_offset += read_large_step(program);
	else if (code == 0xc8 || code == 0xc9)
		rule->base_offset += 8 * (int32_t)((next_byte(program) & 0xf) + 1);
	else if (code >= 0xd0 && code < 0xd8)
		rule->base_offset += 8 * ((low & 7) + 1);
	else
		rule->is_known = false;
}

struct gmon_rule gmon_exidx_find(const struct gmon_image *image, uintptr_t address)
{
	struct function function;
	struct program program;
	struct gmon_rule rule = { .base_register = GMON_DWARF_SP,
				  .is_known = find_function(&function, image, address) &&
					      open_program(&program, image->memory,
							   function.program) };

	for (unsigned code; rule.is_known && (code = next_byte(&program)) != FINISH;)
		run(&rule, code, &program);
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		rule.offsets[i] -= rule.base_offset;
	return rule;
}

uintptr_t gmon_function_start(const struct gmon_image *image, uintptr_t address)
{
	struct function function;

	return find_function(&function, image, address) ? gmon_code_address(function.start) : 0;
}

/* These tables have no rows that say more than a rule does. */
enum gmon_outcome gmon_table_step(const struct gmon_image *image, uintptr_t address,
				  struct gmon_registers *registers, struct gmon_page_cache *stack)
{
	(void)image, (void)address, (void)registers, (void)stack;
	return GMON_NOT_FOUND;
}
