/* SPDX-License-Identifier: MIT */
/* The ways into the code that no instruction shows, and what follows from all of them. */
#include "cfi_entry.h"
#include "plan/survey.h"

static uint64_t word_at(const struct survey *survey, uint64_t address)
{
	uint64_t word;

	memcpy(&word, survey->memory + address, sizeof(word));
	return word;
}

static void mark_words(struct survey *survey, const elf_section *section)
{
	if (section->sh_addr > survey->memory_size ||
	    section->sh_size > survey->memory_size - section->sh_addr)
		return;
	for (uint64_t at = 0; at + sizeof(at) <= section->sh_size; at += sizeof(at))
		if (marks_at(survey, word_at(survey, section->sh_addr + at)) & MARK_INSTRUCTION)
			mark(survey, word_at(survey, section->sh_addr + at),
			     MARK_TARGET | MARK_CALLED);
}

/* Movable code has pointers only where it is relocated; packed relocations keep them in place. */
static void mark_pointers(struct survey *survey)
{
	const struct elf_file *file = survey->file;
	bool is_fixed = file->header->e_type == ET_EXEC, is_packed = false;

	FOR_EACH (section, file->sections)
		is_packed |= starts_with(elf_section_name(file, section), ".relr");
	FOR_EACH (section, file->sections) {
		ELF_TABLE(relocations, Elf64_Rela, file, section);

		if (!(section->sh_flags & SHF_ALLOC) || (section->sh_flags & SHF_EXECINSTR))
			continue;
		if (section->sh_type == SHT_RELA)
			FOR_EACH (relocation, relocations)
				mark(survey, (uint64_t)relocation->r_addend,
				     MARK_TARGET | MARK_CALLED);
		else if (section->sh_type != SHT_NOBITS &&
			 (is_fixed || (is_packed && (section->sh_flags & SHF_WRITE))))
			mark_words(survey, section);
	}
}

static uint64_t table_entry(const struct survey *survey, const struct table_use *use, uint64_t at)
{
	return use->is_absolute ? word_at(survey, at) :
				  use->address + (uint64_t)(int32_t)word_at(survey, at);
}

static int by_address(const void *left, const void *right)
{
	const struct table_use *a = left, *b = right;

	ORDER_BY(a->address, b->address);
	ORDER_BY(a->function, b->function);
	return 0;
}

/* A table's length is not known, so it is read for as long as it points into code. */
static void mark_table(struct survey *survey, const struct table_use *use, uint64_t end)
{
	struct function *function = &survey->functions.items[use->function];
	bool is_own = false;

	for (uint64_t at = use->address;
	     at < end && survey_has(survey, table_entry(survey, use, at));
	     at += use->is_absolute ? sizeof(uint64_t) : sizeof(int32_t)) {
		uint64_t target = table_entry(survey, use, at);

		if (marks_at(survey, target) & MARK_INSTRUCTION)
			mark(survey, target, MARK_TARGET | (use->is_absolute ? 0 : MARK_INNER));
		is_own |= function_has(function, target) && target != function->low;
		if (target == function->low && !use->is_absolute)
			mark(survey, target, MARK_LOOP);
	}
	function->table_count += is_own;
}

static void mark_tables(struct survey *survey)
{
	size_t kept = 0;

	ARRAY_SORT(survey->table_uses, by_address);
	FOR_EACH (use, survey->table_uses)
		if (survey->functions.items[use->function].has_indirect_jump &&
		    (!kept || by_address(use, &survey->table_uses.items[kept - 1])))
			survey->table_uses.items[kept++] = *use;
	survey->table_uses.length = kept;

	const struct table_use *next = survey->table_uses.items;

	FOR_EACH (use, survey->table_uses) {
		while (next <= &ARRAY_LAST(survey->table_uses) && next->address <= use->address)
			next++;
		mark_table(survey, use,
			   next <= &ARRAY_LAST(survey->table_uses) ? next->address :
								     survey->memory_size);
	}
}

/* The table is as the Itanium C++ ABI's personality routines read it. */
static bool mark_handlers_of(struct survey *survey, const struct gmon_cfi_entry *entry)
{
	enum { OMITTED = 0xff };
	uintptr_t memory = (uintptr_t)survey->memory;

	if (entry->handlers - memory >= survey->memory_size)
		return false;

	struct gmon_cfi_bytes bytes = { (const uint8_t *)entry->handlers,
					survey->memory + survey->memory_size, false };

	if (gmon_cfi_fixed(&bytes, 1) != OMITTED)
		return false;
	if (gmon_cfi_fixed(&bytes, 1) != OMITTED)
		gmon_cfi_unsigned(&bytes);

	uint64_t encoding = gmon_cfi_fixed(&bytes, 1);
	struct gmon_cfi_bytes sites = gmon_cfi_block(&bytes, gmon_cfi_unsigned(&bytes));

	while (sites.at < sites.end && !sites.failed) {
		gmon_cfi_encoded(&sites, encoding);
		gmon_cfi_encoded(&sites, encoding);

		uint64_t pad = gmon_cfi_encoded(&sites, encoding);

		if (pad)
			mark(survey, entry->start - memory + pad, MARK_TARGET | MARK_INNER);
		gmon_cfi_unsigned(&sites);
	}
	return !sites.failed;
}

static void mark_handlers(struct survey *survey)
{
	for (size_t i = 0, count = gmon_cfi_entry_count(&survey->image); i < count; i++) {
		struct gmon_cfi_entry entry;

		if (!gmon_cfi_entry_at(&entry, &survey->image, i) || !entry.handlers ||
		    mark_handlers_of(survey, &entry))
			continue;

		struct function *function =
			survey_function_at(survey, entry.start - (uintptr_t)survey->memory);

		if (function)
			function->is_decoded = false;
	}
}

static void mark_padding(struct survey *survey)
{
	enum { BREAKPOINT = 0xcc };
	uint32_t unreached = 0;

	FOR_EACH (instruction, survey->instructions) {
		uint32_t address = instruction->address;
		bool is_padding =
			address == unreached && !(marks_at(survey, address) & MARK_TARGET) &&
			(instruction->kind == FILLER || survey->memory[address] == BREAKPOINT);

		for (; is_padding && address < end_of(instruction); address++)
			mark(survey, address, MARK_PADDING);
		unreached = is_padding || !falls_through(instruction) ? end_of(instruction) : 0;
	}
}

/* A branch into the middle of an instruction shows that the decoder has lost its step. */
static bool is_in_step(const struct survey *survey, const struct instruction *instruction)
{
	enum { LOCK = 0xf0 };
	uint32_t target = instruction->target;

	return (instruction->kind != JUMP && instruction->kind != JUMP_IF) ||
	       !survey_function_at(survey, target) ||
	       (marks_at(survey, target) & MARK_INSTRUCTION) || survey->memory[target - 1] == LOCK;
}

static bool jumps_into_another(const struct survey *survey, const struct function *function,
			       const struct instruction *instruction)
{
	const struct function *other = instruction->kind == JUMP || instruction->kind == JUMP_IF ?
					       survey_function_at(survey, instruction->target) :
					       NULL;

	return other && other != function && other->low != instruction->target;
}

static void judge(struct survey *survey, struct function *function)
{
	const struct instruction *instructions = survey->instructions.items + function->first;
	unsigned marks = marks_at(survey, function->low);
	bool is_program_start = function->low == survey->file->header->e_entry &&
				elf_interpreter(survey->file);
	bool jumps_back = false;

	for (size_t i = 0; i < function->count; i++) {
		function->is_decoded &= is_in_step(survey, &instructions[i]);
		jumps_back |= jumps_into_another(survey, function, &instructions[i]);
	}
	function->may_be_fragment = !function->name && !(marks & MARK_CALLED);
	function->is_fragment = is_program_start ||
				survey_stack_at(survey, function->low) == STACK_OTHER ||
				(function->name && strstr(function->name, ".cold")) ||
				(function->may_be_fragment && (jumps_back || (marks & MARK_INNER)));
}

void survey_find_targets(struct survey *survey)
{
	mark(survey, survey->file->header->e_entry, MARK_TARGET);
	mark_pointers(survey);
	mark_tables(survey);
	mark_handlers(survey);
	mark_padding(survey);
	FOR_EACH (function, survey->functions)
		judge(survey, function);
}
