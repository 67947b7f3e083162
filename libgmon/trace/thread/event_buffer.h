/* SPDX-License-Identifier: MIT */
/* The block in the record that a thread's events go to, and its words.  All hook path. */
#ifndef GMON_TRACE_THREAD_EVENT_BUFFER_H
#define GMON_TRACE_THREAD_EVENT_BUFFER_H

#include "trace/process/ticks.h"

enum {
	/* In words: a time, its two corrections, a guess, a function, and a text or a switch. */
	GMON_LARGEST_EVENT = 3 * 2 + 3 + (GMON_LONGEST_TEXT + 3) / 4,
	/* A block with so many words is full, since it may have no room for the next event. */
	GMON_FULL_BLOCK_WORDS = GMON_BLOCK_WORDS - GMON_LARGEST_EVENT,
};

/* The two are stored in one go, so that they agree even if a hook never finishes. */
union gmon_fill {
	struct {
		uint32_t used; /* words of the block */
		uint32_t depth; /* calls that are open as far as those words tell */
	};
	uint64_t both;
};

struct gmon_event_buffer {
	struct gmon_block *block; /* it is written out and used again, so it never changes */
	union gmon_fill fill;
	struct gmon_moment written; /* the time of the last event; the next holds the difference */
	uint64_t exit_count;
	uint64_t epoch, block_count;
	bool is_guessing; /* the times of the exits that are written now are guesses */
	/* What a call of libc is about, such as a path, is kept here until its entry is written. */
	uint32_t subject_depth; /* the depth inside that call, or 0 */
	char subject[GMON_LONGEST_TEXT + 1];
};

GMON_INLINE uint32_t *gmon_buffer_words(const struct gmon_event_buffer *buffer)
{
	return (uint32_t *)(buffer->block + 1);
}

GMON_INLINE uint32_t gmon_word(enum gmon_word_kind kind, uint64_t value)
{
	return (uint32_t)value << GMON_WORD_KIND_BITS | kind;
}

/* Writes one word, or two for a large value.  Returns where the next word goes. */
GMON_INLINE uint32_t *gmon_put_word(uint32_t *at, enum gmon_word_kind kind, uint64_t value)
{
	if (value > GMON_LARGEST_VALUE)
		*at++ = gmon_word(GMON_WORD_HIGH, value >> GMON_VALUE_BITS);
	*at = gmon_word(kind, value);
	return at + 1;
}

/* Shows the words before the end to readers.  This comes last, as the process may die anywhere. */
GMON_INLINE void gmon_buffer_commit(struct gmon_event_buffer *buffer, const uint32_t *end,
				    uint32_t depth)
{
	union gmon_fill fill = { .used = (uint32_t)(end - gmon_buffer_words(buffer)),
				 .depth = depth };

	__atomic_store_n(&buffer->fill.both, fill.both, __ATOMIC_RELEASE);
	__atomic_store_n(&buffer->block->word_count, fill.used, __ATOMIC_RELEASE);
}

/* Adds a sample's CPU time to the header, where it shows whether a thread without events runs. */
GMON_INLINE void gmon_buffer_sample(const struct gmon_event_buffer *buffer,
				    uint64_t last_hook_ticks, uint64_t cpu_ns)
{
	struct gmon_block *block = buffer->block;

	if (block->quiet_ticks != last_hook_ticks)
		block->quiet_cpu_ns = 0;
	block->quiet_ticks = last_hook_ticks;
	block->quiet_cpu_ns += cpu_ns;
}

#endif
