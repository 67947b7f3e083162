/* SPDX-License-Identifier: MIT */
/*
 * Walks from a hook towards the start of its stack, by the unwind tables.  Unlike the
 * sampler's walk it is hook path, and it starts at a call, so few registers matter.
 */
#ifndef GMON_TRACE_STACKS_STACK_WALK_H
#define GMON_TRACE_STACKS_STACK_WALK_H

#include "arch.h"
#include "common/annotate.h"
#include "common/elf/image.h"

/* On a CPU with two kinds of code, each may have a frame register of its own. */
#ifndef GMON_HAS_TWO_FRAME_REGISTERS
#define gmon_frame_registers_differ(one_pc, other_pc) false
#define gmon_other_frame() 0
#define gmon_other_frame_of_hook(stack) 0
#endif

/* By where a walk of it ends. */
enum gmon_stack_kind {
	GMON_STACK_UNKNOWN, /* in code without unwind rules, so it may be a part of another */
	GMON_STACK_THREAD,
	GMON_STACK_COROUTINE,
	GMON_STACK_SIGNAL,
};

/* A function's registers as they will be when the call that it is making returns. */
struct gmon_position {
	uintptr_t pc, sp, frame;
	uintptr_t other_frame; /* the frame register of the other kind of code */
};

struct gmon_walk {
	struct gmon_position at;
	uintptr_t readable_page;
	/* Once it has ended. */
	enum gmon_stack_kind kind;
	bool is_in_module;
};

/* Hook path.  The position of the calling function, which passes its own frame address. */
void gmon_position_take(struct gmon_position *position, const void *frame);

/* Hook path.  The word below the position's stack pointer is readable. */
void gmon_walk_start(struct gmon_walk *walk, const struct gmon_position *position);

/* Hook path.  Moves on to the caller, or fails at the end. */
bool gmon_walk_step(struct gmon_walk *walk);

/* Needs the record lock. */
void gmon_callers_unload(struct gmon_range range);

#endif
