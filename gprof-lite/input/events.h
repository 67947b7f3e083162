/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes the events of one thread, a block at a time. */
#ifndef INPUT_EVENTS_H
#define INPUT_EVENTS_H

#include "common/format/trace.h"
#include "input/trace_file.h"

enum event_kind {
	EVENT_ENTRY = GMON_WORD_ENTRY,
	EVENT_EXIT = GMON_WORD_EXIT,
	EVENT_LEFT = GMON_WORD_LEFT,
	EVENT_MARK = GMON_WORD_MARK,
	EVENT_TIME = GMON_WORD_TIME,
	EVENT_PAUSE = GMON_WORD_PAUSE,
	EVENT_OPEN = GMON_WORD_OPEN, /* only after a break; its time is that of the call's entry */
	EVENT_BREAK, /* at the start, and after missing blocks: nothing before it holds */
};

struct event {
	enum event_kind kind;
	uint32_t function; /* its number */
	uint64_t ticks;
	uint64_t own_ticks, wait_ns; /* since the event before */
	uint64_t part; /* as in GMON_WORD_SWITCH, if it suspends or resumes a call; or 0 */
	bool is_guess;
	const char *text; /* or NULL; valid until the next event that has one */
};

enum { LONGEST_EVENT_TEXT = GMON_LONGEST_TEXT, CALL_PART_BITS = GMON_PART_BITS };

/* What the header of a block says of its thread; see gmon.rec(5). */
struct block_facts {
	uint64_t start_depth, quiet_ticks, quiet_cpu_ns;
	double whole_ticks; /* what both hooks of a call cost, as measured around this block */
	bool has_ended;
	bool has_jumped; /* the innermost call has made a tail call since the last event */
};

struct event_reader {
	const uint32_t *at, *end;
	uint64_t ticks;
	uint32_t function_count;
	struct stream rest; /* the blocks that are still to come */
	const struct block_place *place; /* of the current one, or NULL after a failure */
	struct gmon_block *block;
	struct block_facts facts; /* of that block */
	bool follows_on; /* from the block before, so its open calls are known */
	char text[LONGEST_EVENT_TEXT + 1];
};

void event_reader_init(struct event_reader *reader, struct stream stream);
void event_reader_fini(struct event_reader *reader);

/* Returns false when the thread has no more events. */
bool event_read(struct event_reader *reader, struct event *event);

/* The fast path of a replay: the next event if it is a bare entry or exit, or else kind 0. */
struct plain_event {
	enum event_kind kind;
	uint32_t function, ticks, word_count;
};

static inline struct plain_event event_peek(const struct event_reader *reader)
{
	uint32_t word = reader->end - reader->at > 1 ? *reader->at : 0;
	uint32_t kind = word % (1 << GMON_WORD_KIND_BITS), value = word >> GMON_WORD_KIND_BITS;
	struct plain_event entry = { EVENT_ENTRY, word >> GMON_BRIEF_FUNCTION_SHIFT,
				     value & GMON_BRIEF_TICKS, 1 };

	if (kind == GMON_WORD_EXIT)
		return (struct plain_event){ EVENT_EXIT, 0, value, 1 };
	if (kind == GMON_WORD_ENTRY)
		entry = (struct plain_event){ EVENT_ENTRY, reader->at[1], value, 2 };
	else if (kind != GMON_WORD_BRIEF)
		entry.kind = 0;
	if (entry.function - 1 >= reader->function_count)
		entry.kind = 0;
	return entry;
}

static inline void event_take(struct event_reader *reader, struct plain_event event)
{
	reader->at += event.word_count;
	reader->ticks += event.ticks;
}

#endif
