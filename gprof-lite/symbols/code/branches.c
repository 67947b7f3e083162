/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/code/branches.h"

#if HAVE_CAPSTONE
#include <capstone.h>

#include "base/bytes.h"

/* Returns 0 unless the instruction is a direct jump, with or without a condition. */
static uint64_t jump_target(const cs_insn *instruction)
{
	enum {
		BOUND = 0xf2,
		SHORT = 0xeb,
		SHORT_IF = 0x70,
		NEAR = 0xe9,
		ESCAPE = 0x0f,
		NEAR_IF = 0x80
	};
	const uint8_t *code = instruction->bytes + (*instruction->bytes == BOUND);
	const uint8_t *end = instruction->bytes + instruction->size;
	bool is_short = end - code == 2 && (*code == SHORT || (*code & 0xf0) == SHORT_IF);
	bool is_near = (end - code == 5 && *code == NEAR) ||
		       (end - code == 6 && *code == ESCAPE && (code[1] & 0xf0) == NEAR_IF);
	unsigned size = is_short ? 1 : 4;

	if (!is_short && !is_near)
		return 0;
	return instruction->address + instruction->size +
	       sign_extend(bytes_load(end - size, size, false), 8 * size);
}

static bool open_decoder(struct branches *branches, enum cpu cpu)
{
	if (cs_open(CS_ARCH_X86, cpu == CPU_X86_64 ? CS_MODE_64 : CS_MODE_32, &branches->decoder) !=
	    CS_ERR_OK)
		return false;
	/* Make Capstone step over the bytes of instructions that are newer than it is. */
	cs_option(branches->decoder, CS_OPT_SKIPDATA, CS_OPT_ON);
	branches->instruction = cs_malloc(branches->decoder);
	return branches->instruction;
}

bool branches_find(struct branches *branches, const struct symtab *symtab, const struct span *span)
{
	const struct module *module = span_module(symtab, span);
	enum cpu cpu = symtab->object->cpu;

	branches->length = 0;
	if ((cpu != CPU_X86 && cpu != CPU_X86_64) ||
	    (!branches->instruction && !open_decoder(branches, cpu)))
		return false;

	uint64_t low = span->low - module->shift, address = span->low;
	size_t left = (size_t)(span->high - span->low);
	const struct section *section = module->object ? object_code_at(module->object, low) : NULL;

	if (!section || !section->bytes || left > section->high - low)
		return true;
	for (const uint8_t *code = section->bytes + (low - section->low);
	     cs_disasm_iter(branches->decoder, &code, &left, &address, branches->instruction);) {
		uint64_t target = jump_target(branches->instruction);

		if (target || branches->instruction->id == X86_INS_CALL)
			ARRAY_PUSH(*branches) = (struct branch){ address, target };
	}
	return true;
}

void branches_fini(struct branches *branches)
{
	if (branches->instruction) {
		cs_free(branches->instruction, 1);
		cs_close(&branches->decoder);
	}
	free(branches->items);
}
#else
bool branches_find(struct branches *branches, const struct symtab *symtab, const struct span *span)
{
	(void)symtab;
	(void)span;
	branches->length = 0;
	return false;
}

void branches_fini(struct branches *branches)
{
	free(branches->items);
}
#endif
