/* SPDX-License-Identifier: MIT */
/*
 * Walks one stack, from a set of registers.  It trusts nothing that it reads: all memory is read
 * through the address space, and a caller must follow a call.  It is signal-safe if the address
 * space is.  libgcc's unwinder would not do, as it takes locks, trusts the stack and caches
 * nothing.
 */
#ifndef GMON_UNWIND_WALK_H
#define GMON_UNWIND_WALK_H

#include "common/elf/frame_rule.h"
#include "unwind/address_space.h"
#include "unwind/registers.h"

enum { GMON_DEEPEST_STACK = 4096, GMON_RULE_BITS = 11 };

struct gmon_stack {
	size_t depth; /* 0 if the innermost frame is in no module */
	bool is_cut; /* there are further frames, which are not known */
	bool is_selected; /* a frame is in the selection */
	bool is_profiler; /* a hook of the profiler is at work; then the frames mean nothing */
	/*
	 * Innermost first, and named as struct gmon_code_module says.  A caller is named by its
	 * return address, and the innermost frame by the program counter plus 1.
	 */
	uint64_t frames[GMON_DEEPEST_STACK];
};

/* For one walk at a time, and for one address space.  All zero is ready. */
struct gmon_unwinder {
	struct gmon_stack stack; /* the result of the latest walk */
	struct gmon_cached_rule {
		uint64_t key; /* the name of the frame, inverted if it is the innermost */
		struct gmon_rule rule;
	} rules[1 << GMON_RULE_BITS];
};

/* Of the registers, at least the stack pointer and the program counter must be known. */
void gmon_unwind(struct gmon_unwinder *unwinder, const struct gmon_address_space *space,
		 const struct gmon_registers *registers, struct gmon_range selection);

#endif
