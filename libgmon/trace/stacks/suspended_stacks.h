/* SPDX-License-Identifier: MIT */
/*
 * Keeps the open calls of the stacks that no thread is running on, such as those of coroutines.
 * Any thread may be the one to resume them.  It takes no lock, and frees nothing.  All hook path.
 *
 * A *runner* is any pointer that stands for one thread for as long as that lives.
 */
#ifndef GMON_TRACE_STACKS_SUSPENDED_STACKS_H
#define GMON_TRACE_STACKS_SUSPENDED_STACKS_H

#include "base/copy.h"
#include "trace/stacks/open_calls.h"
#include "trace/stacks/stack_walk.h"

struct gmon_suspended_stack {
	struct gmon_suspended_stack *next; /* in the same bucket */
	uintptr_t base;
	const void *_Atomic runner; /* of the thread that was last seen on the stack */
	_Atomic int is_held;
	int pid; /* of the process whose sites the calls point to */
	uint32_t count, capacity;
	struct gmon_open_call *calls;
};

/* Whether any calls have ever been suspended. */
extern GMON_HIDDEN _Atomic bool gmon_has_suspended_stacks;

/* Notes which thread runs on the stack.  Returns NULL if the stack has no entry here. */
struct gmon_suspended_stack *gmon_suspended_stack_visit(const struct gmon_stack_id *id,
							const void *runner);

/* Visits the stack, and returns its entry if that has calls.  The caller must then release it. */
struct gmon_suspended_stack *gmon_suspended_stack_take(const struct gmon_stack_id *id,
						       const void *runner);
void gmon_suspended_stack_release(struct gmon_suspended_stack *stack);

/* Keeps a copy of the calls.  Fails without memory, or if another thread has run there since. */
bool gmon_suspended_stack_save(const struct gmon_stack_id *id, const void *runner,
			       const struct gmon_open_call *calls, uint32_t count);

#endif
