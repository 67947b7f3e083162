/* SPDX-License-Identifier: MIT */
/*
 * Walks from a hook towards the base of its stack, by the unwind tables.  Unlike the sampler's
 * unwinder it is hook path, and it always starts at a call, so few registers matter.
 */
#ifndef GMON_TRACE_STACKS_STACK_WALK_H
#define GMON_TRACE_STACKS_STACK_WALK_H

#include "arch.h"
#include "common/annotate.h"
#include "common/image.h"

/* On a CPU with two kinds of code, each may have a frame register of its own. */
#ifndef GMON_HAS_TWO_FRAME_REGISTERS
#define gmon_frame_registers_differ(one_pc, other_pc) false
#define gmon_other_frame() 0
#define gmon_other_frame_of_hook(stack) 0
#endif

/* The code in which a walk ends shows what kind of stack it was on. */
enum gmon_stack_kind {
	GMON_STACK_UNKNOWN, /* the code has no unwind rules, so the stack may go on beyond it */
	GMON_STACK_THREAD,
	GMON_STACK_COROUTINE,
	GMON_STACK_SIGNAL,
};

/* Every walk of one stack ends at the same place, which so tells it from all other stacks. */
struct gmon_stack_id {
	uintptr_t base; /* the stack pointer there */
	uintptr_t origin; /* the code there, or 0 if that is in no module */
	enum gmon_stack_kind kind;
};

/* A function's registers as they will be when the call that it is making returns. */
struct gmon_position {
	uintptr_t pc, sp, frame;
	uintptr_t other_frame; /* the frame register of the other kind of code */
};

struct gmon_walk {
	struct gmon_position at;
	uintptr_t readable_page; /* the last one that the kernel was asked about */
	struct gmon_stack_id end; /* set when a step fails */
};

/* Hook path.  Takes the position of the calling function, which must not return before the walk. */
#define gmon_position_here(position) gmon_position_take(position, __builtin_frame_address(0))
void gmon_position_take(struct gmon_position *position, const void *frame);

/* Hook path.  The word below the position's stack pointer must be readable. */
void gmon_walk_start(struct gmon_walk *walk, const struct gmon_position *position);

/* Hook path.  Moves on to the caller, or fails at the end of the stack. */
bool gmon_walk_step(struct gmon_walk *walk);

/* Forgets the unwind rules of a module's code.  It needs the record lock. */
void gmon_walk_unload(struct gmon_range code);

#endif
