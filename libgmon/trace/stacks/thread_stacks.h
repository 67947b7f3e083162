/* SPDX-License-Identifier: MIT */
/*
 * The stacks that a thread's open calls are on, and what a hook can tell of its own stack
 * without a walk.  All hook path.
 */
#ifndef GMON_TRACE_STACKS_THREAD_STACKS_H
#define GMON_TRACE_STACKS_THREAD_STACKS_H

#include "trace/stacks/suspended_stacks.h"
#include "trace/stacks/walk_cache.h"

enum { GMON_MOST_STACKS = 16 };

/* A stack, or as much of one as can be walked in one go. */
struct gmon_active_stack {
	struct gmon_stack_id id;
	uint32_t first; /* the index of its outermost call among the thread's open calls */
	uintptr_t first_entry_sp; /* that call's */
	uint64_t resumed_ticks; /* when the thread came back to its suspended calls, or 0 */
};

struct gmon_thread_stacks {
	/*
	 * Addresses from this one up to the innermost call are on that call's stack.  It is known
	 * only while the thread has no stack but its own, since another might lie in between.
	 */
	uintptr_t lowest_known_sp;
	uint32_t count;
	bool has_switched; /* the thread has suspended or resumed calls */
	/* The latest stack on which a hook had no open call around it. */
	struct gmon_active_stack empty;
	/* The thread's own stack comes first, then the running coroutine, then signal handlers. */
	struct gmon_active_stack items[GMON_MOST_STACKS];
};

GMON_INLINE struct gmon_walk_key gmon_key_inside(const struct gmon_open_call *outer,
						 uintptr_t entry_sp, uintptr_t return_address)
{
	return gmon_walk_key(entry_sp, return_address, outer->entry_sp, (uintptr_t)outer->site);
}

GMON_INLINE struct gmon_walk_key gmon_key_outermost(const struct gmon_active_stack *stack,
						    uintptr_t entry_sp, uintptr_t return_address)
{
	return gmon_walk_key(entry_sp, return_address, stack->id.base, stack->id.base);
}

/* A hit in the cache shows that the outer call is on the hook's stack, and so can be read. */
GMON_INLINE bool gmon_is_known_inside(const struct gmon_open_call *outer, uintptr_t entry_sp,
				      uintptr_t return_address)
{
	return gmon_walk_cache_has(gmon_key_inside(outer, entry_sp, return_address)) &&
	       !gmon_call_is_overwritten(outer);
}

/* For a thread without open calls.  On a coroutine's stack, another thread may have left some. */
GMON_INLINE bool gmon_is_known_outermost(const struct gmon_thread_stacks *stacks,
					 uintptr_t entry_sp, uintptr_t return_address)
{
	const struct gmon_active_stack *stack = &stacks->empty;

	return (stack->id.kind == GMON_STACK_THREAD ||
		(stack->id.kind == GMON_STACK_UNKNOWN && !gmon_has_suspended_stacks)) &&
	       !stack->first &&
	       gmon_walk_cache_has(gmon_key_outermost(stack, entry_sp, return_address));
}

/* Whether a call that is not traced is certain to end no open call, and to resume none. */
GMON_INLINE bool gmon_changes_no_calls(const struct gmon_thread_stacks *stacks,
				       const struct gmon_open_calls *calls, uintptr_t entry_sp,
				       uintptr_t return_address)
{
	const struct gmon_open_call *top = gmon_innermost(calls);

	if (!calls->depth)
		return !gmon_has_suspended_stacks ||
		       gmon_is_known_outermost(stacks, entry_sp, return_address);
	return (entry_sp >= stacks->lowest_known_sp && entry_sp < top->entry_sp &&
		!gmon_call_is_overwritten(top)) ||
	       gmon_is_known_inside(top, entry_sp, return_address);
}

/* Notes that the address is on the stack of the innermost call. */
GMON_INLINE void gmon_stacks_note_sp(struct gmon_thread_stacks *stacks, uintptr_t sp)
{
	if (sp < stacks->lowest_known_sp && stacks->count == 1 && !stacks->has_switched &&
	    stacks->items->id.kind == GMON_STACK_THREAD)
		stacks->lowest_known_sp = sp;
}

/* Forgets the stacks whose calls have all returned.  The fast paths leave that undone. */
GMON_INLINE void gmon_stacks_trim(struct gmon_thread_stacks *stacks,
				  const struct gmon_open_calls *calls)
{
	for (; stacks->count; stacks->count--) {
		const struct gmon_active_stack *stack = &stacks->items[stacks->count - 1];

		if (stack->first < calls->depth &&
		    (!stack->first || calls->items[stack->first].entry_sp == stack->first_entry_sp))
			break;
	}
}

/*
 * Adds the empty stack to the list, before its first call is pushed.  If the list is full, its
 * calls count as those of the stack outside it.
 */
GMON_INLINE void gmon_stacks_push(struct gmon_thread_stacks *stacks,
				  const struct gmon_open_calls *calls, uintptr_t entry_sp)
{
	gmon_stacks_trim(stacks, calls);
	if (stacks->count == GMON_MOST_STACKS)
		return;

	struct gmon_active_stack *stack = &stacks->items[stacks->count];

	if (stacks->count || stack->id.base != stacks->empty.id.base)
		stacks->lowest_known_sp = UINTPTR_MAX;
	gmon_copy_words(&stack->id, &stacks->empty.id, sizeof(stack->id));
	stack->first = calls->depth;
	stack->first_entry_sp = entry_sp;
	stack->resumed_ticks = 0;
	stacks->count++;
}

#endif
