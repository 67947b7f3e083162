/* SPDX-License-Identifier: MIT */
/*
 * How to step from an instruction to its caller, in a form that is small enough to remember and
 * that serves nearly all code.  cfi.c finds that out, or the CPU's folder.
 */
#ifndef GMON_UNWIND_RULE_H
#define GMON_UNWIND_RULE_H

#include "common/elf/image.h"
#include "unwind/registers.h"

/* The registers that a rule follows, beside the stack pointer. */
enum gmon_followed {
	GMON_FOLLOW_RETURN,
	GMON_FOLLOW_FRAME,
	GMON_FOLLOW_SPARE_FRAME,
	GMON_FOLLOWED_COUNT,
};

enum gmon_saving {
	GMON_UNCHANGED,
	GMON_SAVED_FROM_BASE,
	GMON_SAVED_FROM_FRAME, /* at an offset from the frame register */
	GMON_UNDEFINED,
	GMON_UNTRACEABLE,
};

/* The base is the caller's stack pointer, which DWARF calls the CFA. */
struct gmon_rule {
	int32_t base_offset, base_addend;
	int32_t offsets[GMON_FOLLOWED_COUNT];
	uint8_t savings[GMON_FOLLOWED_COUNT];
	uint8_t base_register;
	bool base_is_saved; /* the sum is only where to find it, less base_addend */
	bool is_known;
	bool is_signal_frame : 1;
	bool is_signed : 1; /* the return address has an authentication code in it */
	bool has_row : 1; /* it is short for a row of a table, which may say more */
	bool is_false_caller : 1; /* no call returns to this address */
	bool is_checked : 1; /* the code has been asked for a better rule */
};

/* GMON_FOLLOWED_COUNT for a register that does not matter. */
static inline enum gmon_followed gmon_followed_as(uint64_t number, uint64_t return_register)
{
	if (number == return_register)
		return GMON_FOLLOW_RETURN;
	if (number == GMON_DWARF_FRAME)
		return GMON_FOLLOW_FRAME;
	return number == GMON_DWARF_SPARE_FRAME ? GMON_FOLLOW_SPARE_FRAME : GMON_FOLLOWED_COUNT;
}

/* The pointer is a return address, or else where the code was interrupted. */
struct gmon_rule gmon_rule_find(const struct gmon_image *image, uintptr_t pointer,
				bool follows_call);

/* Corrects a table's rule for code that was interrupted, where compilers write inexact ones. */
#ifdef GMON_LOOKS_PAST_EDGES
struct gmon_rule gmon_rule_when_interrupted(const struct gmon_image *image, uintptr_t address,
					    struct gmon_rule by_table);
#else
#define gmon_rule_when_interrupted(image, address, by_table) (by_table)
#endif

/* Works a rule out from the instructions alone, on the CPUs that can. */
#ifdef GMON_FINDS_RULES_IN_CODE
bool gmon_rule_from_code(struct gmon_rule *rule, const struct gmon_image *image, uintptr_t pointer,
			 bool follows_call);
#else
static inline bool gmon_rule_from_code(struct gmon_rule *rule, const struct gmon_image *image,
				       uintptr_t pointer, bool follows_call)
{
	(void)rule, (void)image, (void)pointer, (void)follows_call;
	return false;
}
#endif

/* Steps by the whole row for the address.  The registers change only if the caller is found. */
enum gmon_outcome gmon_table_step(const struct gmon_image *image, uintptr_t address,
				  struct gmon_registers *registers, struct gmon_memory *memory);

/* False if the instruction before it is no call, so that it cannot be a return address. */
bool gmon_follows_call(uintptr_t pointer);

/* Of the function that has the address, or 0 if the tables do not tell. */
uintptr_t gmon_function_start(const struct gmon_image *image, uintptr_t address);

#endif
