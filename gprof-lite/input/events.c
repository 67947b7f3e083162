/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/events.h"

#include <math.h>

#include "base/progress.h"

void event_reader_init(struct event_reader *reader, struct stream stream)
{
	*reader = (struct event_reader){
		.function_count = (uint32_t)stream.file->functions.length,
		.rest = stream,
		.block = xmalloc(GMON_BLOCK_SIZE),
	};
}

void event_reader_fini(struct event_reader *reader)
{
	free(reader->block);
}

static struct block_facts find_facts(const struct gmon_block *block)
{
	return (struct block_facts){
		.start_depth = block->start_depth,
		.quiet_ticks = block->quiet_ticks,
		.quiet_cpu_ns = block->quiet_cpu_ns,
		.whole_ticks = ldexp((double)block->whole_cost, -GMON_COST_BITS),
		.has_ended = block->has_ended,
		.has_jumped = block->jump_word_count == block->word_count,
	};
}

static void take_block(struct event_reader *reader)
{
	const struct block_place *place = reader->rest.items++;

	reader->rest.length--;
	progress_add(place->size);
	reader->follows_on = reader->place && place->sequence == reader->place->sequence + 1 &&
			     place->start_ticks == reader->ticks;
	reader->place = trace_file_read(reader->rest.file, place, reader->block) ? place : NULL;
	if (!reader->place) {
		reader->facts = (struct block_facts){ 0 };
		return;
	}
	reader->facts = find_facts(reader->block);
	reader->at = (const uint32_t *)(reader->block + 1);
	reader->end = reader->at + reader->block->word_count;
	reader->ticks = reader->block->start_ticks;
}

static bool take_text(struct event_reader *reader, uint64_t length)
{
	if (length > GMON_LONGEST_TEXT || (length + 3) / 4 > (size_t)(reader->end - reader->at))
		return false;
	for (size_t i = 0; i < length; i++)
		reader->text[i] = (char)(reader->at[i / 4] >> i % 4 * 8);
	reader->text[length] = '\0';
	reader->at += (length + 3) / 4;
	return true;
}

static bool take_function(struct event_reader *reader, struct event *event)
{
	if (reader->at == reader->end)
		return false;
	event->function = *reader->at++;
	return event->function - 1 < reader->function_count;
}

static bool finish(struct event_reader *reader, struct event *event, unsigned kind, uint64_t ticks)
{
	event->kind = kind == GMON_WORD_YOUNG ? EVENT_ENTRY : (enum event_kind)kind;
	event->ticks = kind == GMON_WORD_OPEN ? reader->ticks - ticks : reader->ticks + ticks;
	if ((kind == GMON_WORD_MARK && !event->text) ||
	    (event->part && kind != GMON_WORD_ENTRY && kind != GMON_WORD_LEFT))
		return false;
	if (kind <= GMON_WORD_PAUSE)
		reader->ticks = event->ticks;
	return (event->kind != EVENT_ENTRY && event->kind != EVENT_OPEN) ||
	       take_function(reader, event);
}

static bool finish_brief(struct event_reader *reader, struct event *event, uint32_t word)
{
	event->kind = EVENT_ENTRY;
	event->ticks = reader->ticks += word >> GMON_WORD_KIND_BITS & GMON_BRIEF_TICKS;
	event->function = word >> GMON_BRIEF_FUNCTION_SHIFT;
	return event->function - 1 < reader->function_count;
}

/* Fails if the words make no sense. */
static bool decode(struct event_reader *reader, struct event *event)
{
	*event = (struct event){ 0 };
	for (uint64_t high = 0; reader->at < reader->end;) {
		unsigned kind = *reader->at % (1 << GMON_WORD_KIND_BITS);
		uint64_t value = high << GMON_VALUE_BITS | *reader->at++ >> GMON_WORD_KIND_BITS;

		high = kind == GMON_WORD_HIGH ? value & GMON_LARGEST_VALUE : 0;
		if (kind && kind <= GMON_WORD_YOUNG)
			return finish(reader, event, kind, value);
		if (kind == GMON_WORD_BRIEF)
			return finish_brief(reader, event, reader->at[-1]);
		if (kind == GMON_WORD_OWN)
			event->own_ticks = value;
		else if (kind == GMON_WORD_WAIT)
			event->wait_ns = value;
		else if (kind == GMON_WORD_GUESS)
			event->is_guess = true;
		else if (kind == GMON_WORD_SWITCH)
			event->part = value;
		else if (kind == GMON_WORD_TEXT && take_text(reader, value))
			event->text = reader->text;
		else if (kind != GMON_WORD_HIGH)
			break;
	}
	return false;
}

bool event_read(struct event_reader *reader, struct event *event)
{
	for (;;) {
		if (reader->at == reader->end) {
			if (!reader->rest.length)
				return false;
			take_block(reader);
			*event = (struct event){ .kind = EVENT_BREAK, .ticks = reader->ticks };
			if (reader->place && !reader->follows_on)
				return true;
		} else if (!decode(reader, event)) {
			trace_file_set_damage(reader->rest.file, reader->place);
			reader->place = NULL;
			reader->at = reader->end;
		} else if (event->kind != EVENT_OPEN || !reader->follows_on) {
			return true;
		}
	}
}
