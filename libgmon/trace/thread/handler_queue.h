/* SPDX-License-Identifier: MIT */
/*
 * Lets signal handlers be traced while they interrupt a hook.  One hook at a time holds the
 * thread's trace, and the hooks that interrupt it queue their events for it.  All hook path.
 */
#ifndef GMON_TRACE_THREAD_HANDLER_QUEUE_H
#define GMON_TRACE_THREAD_HANDLER_QUEUE_H

#include <stdatomic.h>

#include "trace/process/process_trace.h"
#include "trace/thread/hook_event.h"

enum { GMON_MOST_QUEUED = 64 * 1024, GMON_MOST_QUEUED_TEXTS = 256 };

/* It is mapped when a thread first needs it, and untouched pages cost nothing. */
struct gmon_queued_events {
	uint32_t applied_count, text_count;
	uint64_t overhead_ticks; /* how long it took to queue the last event */
	char texts[GMON_MOST_QUEUED_TEXTS][GMON_LONGEST_TEXT + 1];
	struct gmon_hook_event items[GMON_MOST_QUEUED];
};

struct gmon_handler_queue {
	uintptr_t holder; /* the entry_sp of the hook that is at work, or 0 */
	uint32_t count;
	struct gmon_queued_events *events;
};

/* Makes the hook the holder.  Fails if there is one, or if older events wait. */
GMON_INLINE bool gmon_queue_hold(struct gmon_handler_queue *queue, uintptr_t entry_sp)
{
	return !queue->count && gmon_claim(&queue->holder, entry_sp);
}

/* Returns whether events have been queued meanwhile, which the hook must then apply. */
GMON_INLINE bool gmon_queue_release(struct gmon_handler_queue *queue)
{
	atomic_signal_fence(memory_order_seq_cst);
	queue->holder = 0;
	atomic_signal_fence(memory_order_seq_cst);
	return queue->count;
}

/* Returns the time of the oldest event that waits, or else the largest time. */
GMON_INLINE uint64_t gmon_queue_first_ticks(const struct gmon_handler_queue *queue)
{
	const struct gmon_queued_events *events = queue->count ? queue->events : NULL;

	return events ? events->items[events->applied_count].ticks : UINT64_MAX;
}

/* Whether a later hook shows that the handler which interrupted the holder has jumped out. */
bool gmon_queue_holder_is_gone(const struct gmon_handler_queue *queue, uintptr_t entry_sp);

/* Signals must be blocked, since another handler could want the same place. */
void gmon_queue_add(struct gmon_handler_queue *queue, const struct gmon_hook_event *hook,
		    uint64_t ticks);

#endif
