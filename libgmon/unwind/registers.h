/* SPDX-License-Identifier: MIT */
/* What a walk knows about a frame: its registers, and a way to read its stack. */
#ifndef GMON_UNWIND_REGISTERS_H
#define GMON_UNWIND_REGISTERS_H

#include <stddef.h>

#include "arch.h"

/* The integer registers have DWARF's numbers, and end with the program counter. */
#ifdef GMON_DWARF_VECTOR_LENGTH
enum { GMON_VECTOR_LENGTH = GMON_DWARF_PC + 1, GMON_REGISTER_COUNT };
#else
enum { GMON_REGISTER_COUNT = GMON_DWARF_PC + 1 };
#endif

struct gmon_registers {
	uint64_t known; /* a bit for each of the values */
	uintptr_t values[GMON_REGISTER_COUNT];
};

#define GMON_REGISTER_BIT(index) (UINT64_C(1) << (index))

/* Of the register with that DWARF number, or GMON_REGISTER_COUNT if no walk needs it. */
static inline unsigned gmon_register_index(uint64_t number)
{
#ifdef GMON_DWARF_VECTOR_LENGTH
	if (number == GMON_DWARF_VECTOR_LENGTH)
		return GMON_VECTOR_LENGTH;
#endif
	return number <= GMON_DWARF_PC ? (unsigned)number : GMON_REGISTER_COUNT;
}

static inline bool gmon_register_is_known(const struct gmon_registers *registers, unsigned index)
{
	return registers->known >> index & 1;
}

/* A window on the memory of the thread whose stack is walked.  It starts with a size of 0. */
struct gmon_memory {
	/* Moves the window so that it has the word at the address, unless that cannot be read. */
	bool (*read)(struct gmon_memory *memory, uintptr_t address);
	uintptr_t start, size; /* in whole words */
	const uintptr_t *words;
};

static inline bool gmon_memory_word(struct gmon_memory *memory, uintptr_t address, uintptr_t *word)
{
	if (address % sizeof(*word) ||
	    (address - memory->start >= memory->size && !memory->read(memory, address)))
		return false;
	*word = *(const uintptr_t *)((uintptr_t)memory->words + (address - memory->start));
	return true;
}

/* Anything further from the stack pointer is taken for garbage, and is not touched. */
static inline bool gmon_is_on_stack(uintptr_t sp, uintptr_t address)
{
	enum { LARGEST_FRAME = 1 << 30 };

	return address - (sp - GMON_RED_ZONE) <= LARGEST_FRAME;
}

static inline bool gmon_stack_word(struct gmon_memory *memory, uintptr_t sp, uintptr_t address,
				   uintptr_t *word)
{
	return gmon_is_on_stack(sp, address) && gmon_memory_word(memory, address, word);
}

/* Of working something out from a frame. */
enum gmon_outcome {
	GMON_FOUND,
	GMON_NOT_FOUND,
	GMON_LACKS_REGISTER, /* it might be found if more registers were known */
};

#endif
