/* SPDX-License-Identifier: MIT */
/*
 * Writes a lane's events, so that they follow its open calls.  With a minimum
 * duration an entry waits until its call is known to be long.  All hook path.
 */
#ifndef GMON_TRACE_EVENTS_EVENTS_H
#define GMON_TRACE_EVENTS_EVENTS_H

#include "trace/thread/thread_trace.h"

/* In words: a time, its two corrections, a guess, a number, and a text or a part. */
enum { GMON_LARGEST_EVENT = 3 * 2 + 3 + (GMON_LONGEST_TEXT + 3) / 4 };

GMON_INLINE uint32_t *gmon_lane_words(const struct gmon_lane *lane)
{
	return (uint32_t *)(lane->block + 1);
}

GMON_INLINE uint32_t gmon_word(enum gmon_word_kind kind, uint64_t value)
{
	return (uint32_t)value << GMON_WORD_KIND_BITS | kind;
}

/* Returns where the next word goes. */
GMON_INLINE uint32_t *gmon_put_word(uint32_t *at, enum gmon_word_kind kind, uint64_t value)
{
	if (value > GMON_LARGEST_VALUE)
		*at++ = gmon_word(GMON_WORD_HIGH, value >> GMON_VALUE_BITS);
	*at = gmon_word(kind, value);
	return at + 1;
}

/* The count comes after the words, because the process may die at any instruction. */
GMON_INLINE void gmon_lane_commit(struct gmon_lane *lane, uint32_t used, uint32_t depth)
{
	union gmon_fill fill = { .used = used, .depth = depth };

	__atomic_store_n(&lane->fill.both, fill.both, __ATOMIC_RELEASE);
	__atomic_store_n(&lane->block->word_count, used, __ATOMIC_RELEASE);
}

/* After a call has been added to the lane. */
void gmon_events_enter(struct gmon_lane *lane);

/* Ends the innermost call, now. */
void gmon_events_leave(struct gmon_lane *lane, enum gmon_word_kind kind);

/* These take the innermost call off the lane, and add the frame above it; each has its part. */
void gmon_events_suspend(struct gmon_lane *lane);
void gmon_events_resume(struct gmon_lane *lane);

/* Ends the calls that the lane has dropped unannounced.  On failure none may be added. */
bool gmon_events_catch_up(struct gmon_lane *lane);

/* For the events that are no part of a call.  Only a mark has a text. */
void gmon_events_note(struct gmon_lane *lane, enum gmon_word_kind kind, const char *text);

#endif
