/* SPDX-License-Identifier: MIT */
/*
 * Does what general_path.c would for an ordinary entry or exit, but inline.  Anything else it
 * hands on with nothing changed.  All hook path.
 *
 * This copy of the logic serves what x86_64/fast_path.S does not: Clang's hooks, gmon-run, other
 * CPUs and clocks, and GMON_TRACE_MIN.  Without it a call with Clang or gmon-run takes 1,290
 * instructions in place of 380, and two and a half times as long.  With events.c writing all its
 * words, it takes 640.
 */
#ifndef GMON_TRACE_FAST_PATH_H
#define GMON_TRACE_FAST_PATH_H

#include "trace/dispatch.h"
#include "trace/events/events.h"
#include "trace/sites/site_table.h"
#include "trace/thread_start.h"

#define GMON_RARELY(condition) __builtin_expect(!!(condition), 0)

/*
 * Moves the clock on and writes an event's first word.  Returns where the next word goes, or NULL
 * if the event needs more than the time and the overhead.
 */
GMON_INLINE uint32_t *gmon_try_put(struct gmon_thread_trace *thread, enum gmon_word_kind kind)
{
	struct gmon_event_buffer *buffer = &thread->buffer;
	uint64_t ticks = gmon_ticks_clock ? gmon_cycles() : 0, step = ticks - buffer->written.ticks;
	uint64_t overhead = thread->clock.now.overhead_ticks - buffer->written.overhead_ticks;
	uint32_t *at = gmon_buffer_words(buffer) + buffer->fill.used;

	if (GMON_RARELY(step > thread->clock.checked_gap_ticks || thread->queue.count ||
			buffer->fill.used >= thread->limits.words))
		return NULL;
	if (GMON_RARELY(overhead)) {
		if (overhead > GMON_LARGEST_VALUE)
			return NULL;
		buffer->written.overhead_ticks += overhead;
		*at++ = gmon_word(GMON_WORD_OWN, overhead);
	}
	thread->clock.now.ticks = buffer->written.ticks = ticks;
	*at = gmon_word(kind, step);
	return at + 1;
}

/* Moves the clock on, unless the gap is to be checked for a wait, or older events are queued. */
GMON_INLINE bool gmon_try_clock(struct gmon_thread_trace *thread)
{
	uint64_t ticks = gmon_ticks();

	if (ticks - thread->clock.now.ticks > thread->clock.checked_gap_ticks ||
	    thread->queue.count)
		return false;
	thread->clock.now.ticks = ticks;
	return true;
}

/* Whether the next event is written here.  If not, events.c writes it. */
GMON_INLINE bool gmon_may_put_inline(const struct gmon_thread_trace *thread, uint32_t depth)
{
	return thread->limits.words && thread->buffer.fill.depth == depth;
}

/* Whether the innermost call has jumped straight to the site, and its chain is still short. */
GMON_INLINE bool gmon_is_jumped_to(const struct gmon_open_call *top, const struct gmon_site *site,
				   uintptr_t entry_sp, uintptr_t return_address)
{
	return top->entry_sp == entry_sp && top->return_address == return_address &&
	       site->address - top->jump_target < GMON_PROLOGUE_SIZE &&
	       top[1 - GMON_SENTINELS].entry_sp != entry_sp;
}

GMON_INLINE bool gmon_try_entry(struct gmon_thread_trace *thread, const struct gmon_site *site,
				uintptr_t entry_sp, uintptr_t return_address)
{
	struct gmon_open_calls *calls = &thread->calls;
	uint32_t depth = calls->depth;
	struct gmon_open_call *call = calls->items + depth;

	if (GMON_RARELY(thread->filter.calls_until_name_check ||
			gmon_filter_pause_has_changed(&thread->filter)))
		return false;
	if (GMON_RARELY(!gmon_filter_wants(&thread->filter, site, depth))) {
		if (!gmon_changes_no_calls(&thread->stacks, calls, entry_sp, return_address))
			return false;
		gmon_thread_trace_leave_out(thread, entry_sp, depth);
		return true;
	}
	if (GMON_RARELY(depth >= calls->capacity || thread->buffer.fill.depth > depth))
		return false;
	if (GMON_RARELY(!depth)) {
		if (!gmon_is_known_outermost(&thread->stacks, entry_sp, return_address))
			return false;
		gmon_stacks_push(&thread->stacks, calls, entry_sp);
	} else if (GMON_RARELY(!gmon_is_known_inside(call - 1, entry_sp, return_address))) {
		if (!gmon_may_put_inline(thread, depth) ||
		    !gmon_is_jumped_to(call - 1, site, entry_sp, return_address))
			return false;
	}
	if (GMON_RARELY(!gmon_may_put_inline(thread, depth))) {
		if (gmon_trace_is_plain || !gmon_try_clock(thread))
			return false;
		gmon_open_calls_push(calls, site, entry_sp, return_address, &thread->clock.now);
		gmon_events_enter(thread);
		return true;
	}
	call->entry_sp = entry_sp;
	call->return_address = return_address;
	call->site = site;
	call->jump_target = 0;

	uint32_t *at = gmon_try_put(thread, GMON_WORD_ENTRY);

	if (GMON_RARELY(!at))
		return false;
	if (GMON_RARELY(call[-1].entry_sp == call->entry_sp))
		call[-1].jump_target = 0;
	*at = call->site->number;
	call->entered.ticks = thread->clock.now.ticks;
	calls->depth = ++depth;
	gmon_buffer_commit(&thread->buffer, at + 1, depth);
	return true;
}

GMON_INLINE bool gmon_try_exit(struct gmon_thread_trace *thread, uintptr_t function,
			       uintptr_t entry_sp, uintptr_t return_address)
{
	uint32_t depth = thread->calls.depth;
	const struct gmon_open_call *top = gmon_innermost(&thread->calls);

	if (GMON_RARELY(top->entry_sp != entry_sp))
		return thread->filter.has_left_out &&
		       gmon_changes_no_calls(&thread->stacks, &thread->calls, entry_sp,
					     return_address);
	if (GMON_RARELY(top[-1].entry_sp == entry_sp || top->jump_target ||
			(function && top->site->function != function)))
		return false;
	if (GMON_RARELY(!gmon_may_put_inline(thread, depth))) {
		if (gmon_trace_is_plain || !gmon_try_clock(thread))
			return false;
		gmon_events_leave(thread, GMON_WORD_EXIT);
		return true;
	}

	const uint32_t *end = gmon_try_put(thread, GMON_WORD_EXIT);

	if (GMON_RARELY(!end))
		return false;
	/* The call is popped first, or a jump out of a handler here would enter it again. */
	thread->calls.depth = --depth;
	thread->buffer.exit_count++;
	gmon_buffer_commit(&thread->buffer, end, depth);
	return true;
}

/* Releases the trace after a try, and passes on whether that has done the hook's work. */
GMON_INLINE bool gmon_end_try(struct gmon_thread_trace *thread, uintptr_t entry_sp, bool is_done)
{
	if (gmon_queue_release(&thread->queue) && is_done)
		gmon_dispatch_drain(thread, entry_sp);
	return is_done;
}

/* These two are what a hook calls.  The arguments are as in dispatch.h. */

GMON_INLINE void gmon_enter(struct gmon_thread_trace *thread, const struct gmon_site *site,
			    uintptr_t entry_sp, uintptr_t return_address, const uintptr_t *stack,
			    uintptr_t frame)
{
	if (!gmon_queue_hold(&thread->queue, entry_sp) ||
	    !gmon_end_try(thread, entry_sp, gmon_try_entry(thread, site, entry_sp, return_address)))
		gmon_dispatch_entry(site, entry_sp, return_address, stack, frame, thread);
}

GMON_INLINE void gmon_leave(struct gmon_thread_trace *thread, uintptr_t function,
			    uintptr_t entry_sp, uintptr_t return_address, const uintptr_t *stack,
			    uintptr_t frame)
{
	if (!gmon_queue_hold(&thread->queue, entry_sp) ||
	    !gmon_end_try(thread, entry_sp,
			  gmon_try_exit(thread, function, entry_sp, return_address)))
		gmon_dispatch_exit(function, entry_sp, return_address, stack, frame, thread);
}

#endif
