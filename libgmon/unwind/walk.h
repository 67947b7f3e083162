/* SPDX-License-Identifier: MIT */
/*
 * Walks the stack of a thread.  It trusts nothing that it reads there: the kernel is asked
 * about each page before it is touched, and a caller must follow a call.
 */
#ifndef GMON_UNWIND_WALK_H
#define GMON_UNWIND_WALK_H

#include <ucontext.h>

#include "unwind/rule.h"

enum { GMON_DEEPEST_STACK = 4096, GMON_RULE_BITS = 11 };

struct gmon_stack {
	size_t depth;
	bool is_cut; /* there are further frames, which are not known */
	bool is_selected; /* a frame is in the range that is being profiled */
	uint64_t frames[GMON_DEEPEST_STACK]; /* innermost first, as nodes have them */
};

/* One thread's.  All zero is ready. */
struct gmon_unwinder {
	struct gmon_stack stack;
	struct gmon_remembered_rule {
		uint64_t key; /* the frame, inverted if it is the innermost */
		struct gmon_rule rule;
	} rules[1 << GMON_RULE_BITS];
};

/* Where libc calls the routines of threads; a stack that gets there is whole. */
extern GMON_HIDDEN _Atomic uintptr_t gmon_thread_root;

/*
 * The record must exist.  A sample in a hook has the profiler as its only frame.  Of the
 * registers, the stack pointer and the program counter must be known.  The stack is read only
 * through the memory, while code and tables are those of this process's modules.
 */
void gmon_unwind_from(struct gmon_unwinder *unwinder, const struct gmon_registers *registers,
		      struct gmon_memory *memory);

/* The same, for the code that a signal has interrupted. */
void gmon_unwind(struct gmon_unwinder *unwinder, const ucontext_t *context);

/* Leaves the stack with that one frame. */
void gmon_stack_give_to_profiler(struct gmon_stack *stack);

#endif
