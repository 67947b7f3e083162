/* SPDX-License-Identifier: MIT */
/* What the general path does to a thread's time and open calls, for one hook.  All hook path. */
#ifndef GMON_TRACE_UPDATE_H
#define GMON_TRACE_UPDATE_H

#include "trace/thread/thread_trace.h"

/* A hook's event, while it is being applied to a thread's trace. */
struct gmon_update {
	struct gmon_thread_trace *thread;
	const struct gmon_hook_event *hook;
	uint64_t ticks; /* the hook's time, from before any of this work */
	bool is_outermost; /* the hook's stack has no open call around it, and is stacks.empty */
};

/* Moves the thread's clock on to the hook's time. */
void gmon_update_clock(const struct gmon_update *update);

/* Ends the calls beyond the depth, at the hook's time. */
void gmon_end_calls(const struct gmon_update *update, uint32_t depth, enum gmon_word_kind kind);

/* Ends the calls beyond the depth, which were left unseen at some time since the last hook. */
void gmon_drop_calls(const struct gmon_update *update, uint32_t depth);

/* Drops the innermost calls whose return addresses are gone, but none within the depth. */
void gmon_drop_overwritten_calls(const struct gmon_update *update, uint32_t least_depth);

#endif
