/* SPDX-License-Identifier: MIT */
#include "trace/thread/thread_trace.h"

#include "os/arena.h"

enum { FIRST_CAPACITY = 60, MOST_RETIRED = 4096 };

GMON_HOOK_PATH void gmon_thread_trace_set_limits(struct gmon_thread_trace *thread)
{
	const struct gmon_thread_filter *filter = &thread->filter;
	struct gmon_fast_limits *limits = &thread->limits;
	uint32_t capacity = thread->calls.capacity;
	uint32_t depth = capacity < filter->most_depth ? capacity : filter->most_depth;
	bool may_write = gmon_trace_is_plain && thread->buffer.epoch == gmon_trace_epoch;

	limits->words = may_write ? GMON_FULL_BLOCK_WORDS : 0;
	limits->assembly_words = gmon_ticks_clock == GMON_TICKS_CYCLES ? limits->words : 0;
	limits->assembly_depth = filter->calls_until_name_check || filter->is_in_pause ? 0 : depth;
	limits->left_out_depth = limits->assembly_depth ? filter->most_depth : UINT32_MAX;
}

GMON_HOOK_PATH static bool grow(struct gmon_open_calls *calls)
{
	uint32_t capacity = calls->capacity ? 4 * calls->capacity : FIRST_CAPACITY;

	if (capacity > GMON_DEEPEST_TRACE)
		capacity = GMON_DEEPEST_TRACE;

	struct gmon_open_call *items = gmon_arena_new((capacity + GMON_SENTINELS) * sizeof(*items));

	if (!items)
		return false;
	gmon_copy_words(items + GMON_SENTINELS, calls->items, calls->capacity * sizeof(*items));
	calls->items = items + GMON_SENTINELS;
	calls->capacity = capacity;
	return true;
}

GMON_HOOK_PATH bool gmon_thread_trace_make_room(struct gmon_thread_trace *thread, uint32_t depth)
{
	while (depth > thread->calls.capacity) {
		if (depth > GMON_DEEPEST_TRACE || !grow(&thread->calls))
			return false;
		gmon_thread_trace_set_limits(thread);
	}
	return true;
}

GMON_HOOK_PATH struct gmon_thread_trace *gmon_thread_trace_retire(struct gmon_thread_trace *thread)
{
	struct gmon_thread_trace *oldest = thread->retired.next;
	struct gmon_thread_trace *copy = thread->retired.count < MOST_RETIRED ?
						 gmon_arena_new(sizeof(*copy)) :
						 NULL;

	if (copy) {
		thread->retired.count++;
	} else if (oldest) {
		/* The trace that was retired longest ago is used again, which bounds the memory. */
		copy = oldest;
		oldest = oldest->retired.next;
	} else {
		return thread;
	}
	gmon_copy_words(copy, thread, sizeof(*copy));
	copy->retired.next = oldest ? oldest : thread;
	thread->retired.next = copy;
	thread->is_retired = true;
	/* A queue that is never empty sends the old hook to gmon_dispatch_drain, if it goes on. */
	thread->queue.events = NULL;
	thread->queue.count = 1;
	return copy;
}
