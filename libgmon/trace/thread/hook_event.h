/* SPDX-License-Identifier: MIT */
/* What one call of a hook has seen. */
#ifndef GMON_TRACE_THREAD_HOOK_EVENT_H
#define GMON_TRACE_THREAD_HOOK_EVENT_H

#include "trace/sites/site.h"
#include "trace/stacks/stack_walk.h"

/* A mark without a text writes no mark, but still ends the calls that are over. */
enum gmon_hook_kind { GMON_HOOK_ENTRY = 1, GMON_HOOK_EXIT, GMON_HOOK_MARK };

struct gmon_hook_event {
	enum gmon_hook_kind kind;
	bool is_queued; /* it has waited in the handler queue, so its stack has changed since */
	const struct gmon_site *site; /* only for an entry */
	uintptr_t entry_sp, return_address; /* as in struct gmon_open_call */
	struct gmon_position position; /* where a walk starts; if it is queued, where that ended */
	uintptr_t function; /* for an exit, if its hook is told which function returns */
	uintptr_t jump_target; /* for an exit that is a tail call; as in struct gmon_open_call */
	const char *text; /* that of a mark, or the subject of a call of libc; or NULL */
	/* If it is queued: its time, and how long it took to queue the event before it. */
	uint64_t ticks, overhead_ticks;
};

/* Sets all but the position.  For an initializer, compilers for some CPUs would call memset. */
GMON_INLINE void gmon_hook_event_init(struct gmon_hook_event *hook, enum gmon_hook_kind kind,
				      uintptr_t entry_sp, uintptr_t return_address)
{
	hook->kind = kind;
	hook->is_queued = false;
	hook->site = NULL;
	hook->entry_sp = entry_sp;
	hook->return_address = return_address;
	hook->function = hook->jump_target = 0;
	hook->text = NULL;
	hook->ticks = hook->overhead_ticks = 0;
}

#endif
