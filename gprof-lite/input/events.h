/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes the events of one thread, a block at a time. */
#ifndef INPUT_EVENTS_H
#define INPUT_EVENTS_H

#include "input/trace_file.h"

enum event_kind {
	EVENT_ENTRY = GMON_WORD_ENTRY,
	EVENT_EXIT = GMON_WORD_EXIT,
	EVENT_LEFT = GMON_WORD_LEFT,
	EVENT_MARK = GMON_WORD_MARK,
	EVENT_TIME = GMON_WORD_TIME,
	EVENT_OPEN = GMON_WORD_OPEN, /* only after a break; its time is that of the call's entry */
	EVENT_BREAK, /* at the start, and after missing blocks: nothing before it holds */
};

struct event {
	enum event_kind kind;
	uint32_t function; /* its number */
	uint64_t ticks;
	uint64_t own_ticks, wait_ns; /* since the event before */
	const char *text; /* or NULL; valid until the next event that has one */
};

struct event_reader {
	const uint32_t *at, *end;
	uint64_t ticks;
	uint32_t function_count;
	struct stream rest; /* the blocks that are still to come */
	const struct block_place *place; /* of the current one, or NULL after a failure */
	struct gmon_block *block;
	bool follows_on; /* from the block before, so its open calls are known */
	char text[GMON_LONGEST_TEXT + 1];
};

void event_reader_init(struct event_reader *reader, struct stream stream);
void event_reader_fini(struct event_reader *reader);

bool event_read_any(struct event_reader *reader, struct event *event);

/* Fails at the end. */
static inline bool event_read(struct event_reader *reader, struct event *event)
{
	if (reader->end - reader->at < 2)
		return event_read_any(reader, event);

	uint32_t word = reader->at[0], function = reader->at[1];
	enum event_kind kind = word % (1 << GMON_WORD_KIND_BITS);

	if (kind != EVENT_EXIT && (kind != EVENT_ENTRY || function - 1 >= reader->function_count))
		return event_read_any(reader, event);
	reader->at += 1 + (kind == EVENT_ENTRY);
	reader->ticks += word >> GMON_WORD_KIND_BITS;
	*event = (struct event){ kind, function, reader->ticks, 0, 0, NULL };
	return true;
}

#endif
