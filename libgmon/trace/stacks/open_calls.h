/* SPDX-License-Identifier: MIT */
/* The traced calls that a thread has entered and not left.  All hook path. */
#ifndef GMON_TRACE_STACKS_OPEN_CALLS_H
#define GMON_TRACE_STACKS_OPEN_CALLS_H

#include "os/memory.h"
#include "trace/process/ticks.h"
#include "trace/sites/site.h"

struct gmon_open_call {
	uintptr_t entry_sp; /* see entry_sp.h */
	uintptr_t return_address; /* 0 if it is not known */
	const struct gmon_site *site;
	struct gmon_moment entered; /* the fast paths set only the ticks, in a plain trace */
	/*
	 * A function that ends in a tail call stays open until the next hook shows whether the
	 * callee is traced.  Until then this is the callee, or 1 for an unknown one.  Else it is 0.
	 */
	uintptr_t jump_target;
	uint64_t switch_id; /* the value for GMON_WORD_SWITCH; stale unless the call was resumed */
};

struct gmon_open_calls {
	struct gmon_open_call *items; /* outermost first, after GMON_SENTINELS; never freed */
	uint32_t depth, capacity;
	/* When a sample last found the innermost call still running, and already over. */
	uint64_t seen_open_ticks, seen_over_ticks;
};

/* Without open calls, this returns a sentinel of zeros. */
GMON_INLINE struct gmon_open_call *gmon_innermost(const struct gmon_open_calls *calls)
{
	return calls->items + calls->depth - 1;
}

/* Whether the call's return address is gone from the stack, which must be readable. */
GMON_INLINE bool gmon_call_is_overwritten(const struct gmon_open_call *call)
{
	return call->site->has_return_at_entry_sp &&
	       *(const uintptr_t *)call->entry_sp != call->return_address;
}

/* The opposite, but it asks the kernel, so it is safe on a stack that may have been freed. */
GMON_INLINE bool gmon_call_is_intact(const struct gmon_open_call *call)
{
	return call->site->has_return_at_entry_sp ?
		       gmon_word_still_holds(call->entry_sp, call->return_address) :
		       gmon_is_readable(call->entry_sp & -sizeof(uint64_t));
}

/* There must be room.  The depth comes last, in case a signal handler never returns here. */
GMON_INLINE void gmon_open_calls_push(struct gmon_open_calls *calls, const struct gmon_site *site,
				      uintptr_t entry_sp, uintptr_t return_address,
				      const struct gmon_moment *now)
{
	uint32_t depth = calls->depth;
	struct gmon_open_call *call = &calls->items[depth];

	call->entry_sp = entry_sp;
	call->return_address = return_address;
	call->site = site;
	call->entered.ticks = now->ticks;
	call->entered.overhead_ticks = now->overhead_ticks;
	call->entered.waited_ns = now->waited_ns;
	call->jump_target = 0;
	call->switch_id = 0;
	__atomic_store_n(&calls->depth, depth + 1, __ATOMIC_RELEASE);
}

/* Notes whether the innermost call was still running when a sample saw this stack pointer. */
GMON_INLINE void gmon_open_calls_sample(struct gmon_open_calls *calls, uintptr_t sp, uint64_t ticks)
{
	if (!calls->depth)
		return;
	if (sp <= gmon_innermost(calls)->entry_sp && gmon_call_is_intact(gmon_innermost(calls)))
		calls->seen_open_ticks = ticks;
	else
		calls->seen_over_ticks = ticks;
}

#endif
