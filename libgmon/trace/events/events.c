/* SPDX-License-Identifier: MIT */
#include "trace/events/events.h"

#include "trace/events/blocks.h"
#include "trace/events/plugin.h"

enum { PENDING_ENTRY_WORDS = 3 };

struct event {
	enum gmon_word_kind kind;
	const struct gmon_moment *moment;
	const struct gmon_site *site;
	const char *text;
	uint32_t depth_after;
	uint64_t switch_id; /* for a call that is suspended or resumed; or 0 */
};

GMON_HOOK_PATH static uint32_t *put_text(uint32_t *at, const char *text)
{
	uint32_t length = 0;

	for (; length < GMON_LONGEST_TEXT && text[length]; length++) {
		uint32_t *word = &at[1 + length / 4], byte = (uint8_t)text[length];

		*word = (length % 4 ? *word : 0) | byte << length % 4 * 8;
	}
	*at = gmon_word(GMON_WORD_TEXT, length);
	return at + 1 + (length + 3) / 4;
}

/* Returns the step.  That is never backwards, though a handler's queued events may be older. */
GMON_INLINE uint64_t advance(uint64_t *written, uint64_t now)
{
	uint64_t step = now > *written ? now - *written : 0;

	*written += step;
	return step;
}

GMON_HOOK_PATH static bool put(struct gmon_thread_trace *thread, const struct event *event)
{
	struct gmon_event_buffer *buffer = &thread->buffer;
	/* This is read first, because the time that a new block takes comes after the event. */
	uint64_t overhead_ticks = event->moment->overhead_ticks;

	if ((buffer->fill.used >= GMON_FULL_BLOCK_WORDS || buffer->epoch != gmon_trace_epoch) &&
	    !gmon_blocks_next(thread))
		return false;

	uint32_t *at = gmon_buffer_words(buffer) + buffer->fill.used;
	uint64_t waited_ns = advance(&buffer->written.waited_ns, event->moment->waited_ns);
	uint64_t ticks = advance(&buffer->written.ticks, event->moment->ticks);

	/* The list of pending entries is hidden from readers before the event overwrites it. */
	gmon_buffer_commit(buffer, at, buffer->fill.depth);
	/* A guess dates an event back.  Overhead that does not fit before it has come after it. */
	if (buffer->is_guessing && overhead_ticks > buffer->written.overhead_ticks + ticks)
		overhead_ticks = buffer->written.overhead_ticks + ticks;
	overhead_ticks = advance(&buffer->written.overhead_ticks, overhead_ticks);
	if (overhead_ticks)
		at = gmon_put_word(at, GMON_WORD_OWN, overhead_ticks);
	if (waited_ns)
		at = gmon_put_word(at, GMON_WORD_WAIT, waited_ns);
	if (buffer->is_guessing && (event->kind != GMON_WORD_ENTRY || event->switch_id))
		at = gmon_put_word(at, GMON_WORD_GUESS, 0);
	if (event->switch_id)
		at = gmon_put_word(at, GMON_WORD_SWITCH, event->switch_id);
	else if (event->text)
		at = put_text(at, event->text);
	at = gmon_put_word(at, event->kind, ticks);
	if (event->site && event->kind == GMON_WORD_ENTRY)
		*at++ = event->site->number;
	gmon_buffer_commit(buffer, at, event->depth_after);
	buffer->exit_count += event->kind == GMON_WORD_EXIT;
	if (gmon_plugin_is_loaded && event->kind <= GMON_WORD_MARK)
		gmon_plugin_tell(thread, event->kind, event->site, event->text);
	return true;
}

/* Writes the entries of the open calls that have none yet. */
GMON_HOOK_PATH static bool put_entries(struct gmon_thread_trace *thread)
{
	const struct gmon_event_buffer *buffer = &thread->buffer;

	for (uint32_t depth = buffer->fill.depth; depth < thread->calls.depth; depth++) {
		const struct gmon_open_call *call = &thread->calls.items[depth];
		bool has_subject = call->site->kind == GMON_SITE_LIBC &&
				   buffer->subject_depth == depth + 1;
		const char *text = has_subject ? buffer->subject : NULL;

		if (!put(thread, &(struct event){ GMON_WORD_ENTRY, &call->entered, call->site, text,
						  depth + 1, 0 }))
			return false;
	}
	return true;
}

/* Writes the ends of the calls that have an entry, and are no longer open. */
GMON_HOOK_PATH static bool put_exits(struct gmon_thread_trace *thread, enum gmon_word_kind kind)
{
	for (uint32_t depth = thread->buffer.fill.depth; depth-- > thread->calls.depth;)
		if (!put(thread,
			 &(struct event){ kind, &thread->clock.now, thread->calls.items[depth].site,
					  NULL, depth, 0 }))
			return false;
	return true;
}

/* Pending entries are listed after the events, for the reader of a hung or dead program. */
GMON_HOOK_PATH static void list_pending(struct gmon_thread_trace *thread, bool has_new)
{
	const struct gmon_event_buffer *buffer = &thread->buffer;
	union gmon_fill fill = buffer->fill;
	uint32_t depth = thread->calls.depth, count = depth > fill.depth ? depth - fill.depth : 0;
	uint32_t most = (GMON_BLOCK_WORDS - fill.used) / PENDING_ENTRY_WORDS;
	uint32_t used = fill.used + PENDING_ENTRY_WORDS * (count < most ? count : most);

	if (has_new && count && count <= most) {
		const struct gmon_open_call *call = gmon_innermost(&thread->calls);
		uint64_t ticks = call->entered.ticks - buffer->written.ticks;
		uint32_t *at = gmon_buffer_words(buffer) + used - PENDING_ENTRY_WORDS;

		at[0] = gmon_word(GMON_WORD_HIGH, ticks >> GMON_VALUE_BITS);
		at[1] = gmon_word(GMON_WORD_YOUNG, ticks);
		at[2] = call->site->number;
	}
	__atomic_store_n(&buffer->block->word_count, used, __ATOMIC_RELEASE);
}

GMON_HOOK_PATH void gmon_events_enter(struct gmon_thread_trace *thread)
{
	if (thread->filter.least_ticks)
		list_pending(thread, true);
	else
		put_entries(thread);
}

GMON_HOOK_PATH void gmon_events_leave(struct gmon_thread_trace *thread, enum gmon_word_kind kind)
{
	uint32_t depth = thread->calls.depth;
	uint64_t ticks = thread->clock.now.ticks - gmon_innermost(&thread->calls)->entered.ticks;

	if (depth > thread->buffer.fill.depth && ticks < thread->filter.least_ticks) {
		thread->calls.depth = depth - 1;
		gmon_skipped_call_charge(&thread->skipped, &thread->clock.now,
					 thread->skipped.too_short_ticks);
		list_pending(thread, false);
	} else if (depth) {
		put_entries(thread);
		thread->calls.depth = depth - 1;
		put_exits(thread, kind);
	}
}

/* Pops or pushes the call, so that so many are open, and writes that it was switched. */
GMON_HOOK_PATH static void put_switch(struct gmon_thread_trace *thread, enum gmon_word_kind kind,
				      const struct gmon_open_call *call, uint32_t depth)
{
	const char *text = kind == GMON_WORD_LEFT ? "suspended" : "resumed";
	bool has_entries = put_entries(thread);

	thread->calls.depth = depth;
	if (has_entries)
		put(thread, &(struct event){ kind, &thread->clock.now, call->site, text, depth,
					     call->switch_id });
}

GMON_HOOK_PATH void gmon_events_suspend(struct gmon_thread_trace *thread)
{
	put_switch(thread, GMON_WORD_LEFT, gmon_innermost(&thread->calls), thread->calls.depth - 1);
}

GMON_HOOK_PATH void gmon_events_resume(struct gmon_thread_trace *thread)
{
	put_switch(thread, GMON_WORD_ENTRY, gmon_innermost(&thread->calls) + 1,
		   thread->calls.depth + 1);
}

GMON_HOOK_PATH bool gmon_events_catch_up(struct gmon_thread_trace *thread)
{
	return put_exits(thread, GMON_WORD_LEFT);
}

GMON_HOOK_PATH void gmon_events_note(struct gmon_thread_trace *thread, enum gmon_word_kind kind,
				     const char *text)
{
	if (gmon_events_catch_up(thread) && put_entries(thread))
		put(thread, &(struct event){ kind, &thread->clock.now, NULL, text,
					     thread->buffer.fill.depth, 0 });
}
