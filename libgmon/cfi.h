/* SPDX-License-Identifier: MIT */
/*
 * Reads from a module's .eh_frame how to step from one instruction to its
 * caller.  Not libgcc's unwinder, which takes locks, trusts the stack and
 * remembers nothing.
 */
#ifndef GMON_CFI_H
#define GMON_CFI_H

#include "image.h"

/* The registers that a walk follows, beside the stack pointer. */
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
	int32_t base_offset;
	int32_t offsets[GMON_FOLLOWED_COUNT];
	uint8_t savings[GMON_FOLLOWED_COUNT];
	uint8_t base_register;
	bool base_is_saved; /* the sum is only where to find it, less base_addend */
	uint8_t base_addend;
	bool is_known;
	bool is_signal_frame;
};

struct gmon_rule gmon_cfi_find(const struct gmon_image *image, uintptr_t address);

#endif
