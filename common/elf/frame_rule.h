/* SPDX-License-Identifier: MIT */
/*
 * A rule says how to get from one instruction to the frame of its caller.  It is a short form of
 * what unwind tables can say: small enough to be cached, and enough for nearly all code.
 */
#ifndef GMON_ELF_FRAME_RULE_H
#define GMON_ELF_FRAME_RULE_H

#include <stdbool.h>

#include "common/elf/cpu_abi.h"

/* The registers that a rule can restore, beside the stack pointer. */
enum gmon_followed {
	GMON_FOLLOW_RETURN, /* the return address */
	GMON_FOLLOW_FRAME,
	GMON_FOLLOW_SPARE_FRAME,
	GMON_FOLLOWED_COUNT,
};

/* Where the caller's value of such a register is. */
enum gmon_saving {
	GMON_UNCHANGED, /* still in the register */
	GMON_SAVED_FROM_BASE, /* in memory, at an offset from the base */
	GMON_SAVED_FROM_FRAME, /* in memory, at an offset from the frame pointer */
	GMON_UNDEFINED, /* nowhere; for the return address, this marks the outermost frame */
	GMON_UNTRACEABLE, /* somewhere that a rule cannot express */
};

/* The base is the caller's stack pointer, which DWARF calls the CFA: a register plus an offset. */
struct gmon_rule {
	int32_t base_offset, base_addend;
	int32_t offsets[GMON_FOLLOWED_COUNT];
	uint8_t savings[GMON_FOLLOWED_COUNT];
	uint8_t base_register;
	bool base_is_saved; /* the base is the word at that sum, plus base_addend */
	bool is_known; /* without this, nothing is known about the base */
	bool is_signal_frame : 1;
	bool is_signed : 1; /* the return address has an authentication code in it */
	bool has_row : 1; /* it is short for a row of a table, which may say more */
	bool is_false_caller : 1; /* no call returns to this address */
	bool is_checked : 1; /* the instructions have been searched for a better rule */
};

/* Returns GMON_FOLLOWED_COUNT for a register that rules do not restore. */
static inline enum gmon_followed gmon_followed_as(uint64_t number, uint64_t return_register)
{
	if (number == return_register)
		return GMON_FOLLOW_RETURN;
	if (number == GMON_DWARF_FRAME)
		return GMON_FOLLOW_FRAME;
	return number == GMON_DWARF_SPARE_FRAME ? GMON_FOLLOW_SPARE_FRAME : GMON_FOLLOWED_COUNT;
}

#endif
