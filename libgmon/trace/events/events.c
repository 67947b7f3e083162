/* SPDX-License-Identifier: MIT */
#include "trace/events/events.h"

#include "trace/events/blocks.h"
#include "trace/events/plugin.h"
#include "trace/process/process_trace.h"

enum { YOUNG_WORDS = 3 };

struct event {
	enum gmon_word_kind kind;
	const struct gmon_moment *moment;
	const struct gmon_site *site;
	const char *text;
	uint32_t depth; /* after it */
	uint64_t part; /* of a call that is suspended or resumed; or 0 */
};

GMON_HOOK_PATH static uint32_t *put_text(uint32_t *at, const char *text)
{
	uint32_t length = 0;

	for (; length < GMON_LONGEST_TEXT && text[length]; length++) {
		uint32_t *word = &at[1 + length / 4];

		*word = (length % 4 ? *word : 0) | (uint32_t)(uint8_t)text[length]
							   << length % 4 * 8;
	}
	*at = gmon_word(GMON_WORD_TEXT, length);
	return at + 1 + (length + 3) / 4;
}

/* Returns how far it went: a handler's events may be older than what they follow. */
GMON_INLINE uint64_t move_on(uint64_t *written, uint64_t now)
{
	uint64_t step = now > *written ? now - *written : 0;

	*written += step;
	return step;
}

GMON_HOOK_PATH static bool put(struct gmon_lane *lane, const struct event *event)
{
	/* Read first: the time that a new block takes comes after this event. */
	uint64_t own_ticks = event->moment->own_ticks;

	if ((lane->fill.used >= GMON_BLOCK_WORDS - GMON_LARGEST_EVENT ||
	     lane->epoch != gmon_trace_epoch) &&
	    !gmon_blocks_turn(lane))
		return false;

	uint32_t *words = gmon_lane_words(lane), *at = words + lane->fill.used;
	uint64_t waited_ns = move_on(&lane->written.waited_ns, event->moment->waited_ns);

	/* Young entries lie where this goes. */
	gmon_lane_commit(lane, lane->fill.used, lane->fill.depth);
	own_ticks = move_on(&lane->written.own_ticks, own_ticks);
	if (own_ticks)
		at = gmon_put_word(at, GMON_WORD_OWN, own_ticks);
	if (waited_ns)
		at = gmon_put_word(at, GMON_WORD_WAIT, waited_ns);
	if (lane->is_guessing && (event->kind != GMON_WORD_ENTRY || event->part))
		at = gmon_put_word(at, GMON_WORD_GUESS, 0);
	if (event->part)
		at = gmon_put_word(at, GMON_WORD_SWITCH, event->part);
	else if (event->text)
		at = put_text(at, event->text);
	at = gmon_put_word(at, event->kind, move_on(&lane->written.ticks, event->moment->ticks));
	if (event->site && event->kind == GMON_WORD_ENTRY)
		*at++ = event->site->number;
	gmon_lane_commit(lane, (uint32_t)(at - words), event->depth);
	lane->exit_count += event->kind == GMON_WORD_EXIT;
	if (gmon_plugin_is_loaded && event->kind <= GMON_WORD_MARK)
		gmon_plugin_tell(lane, event->kind, event->site, event->text);
	return true;
}

GMON_HOOK_PATH static bool put_entries(struct gmon_lane *lane)
{
	for (uint32_t depth = lane->fill.depth; depth < lane->depth; depth++) {
		const struct gmon_frame *frame = &lane->frames[depth];
		bool has_detail = frame->site->kind == GMON_SITE_LIBC &&
				  lane->detail_depth == depth + 1;

		if (!put(lane, &(struct event){ GMON_WORD_ENTRY, &frame->entered, frame->site,
						has_detail ? lane->detail : NULL, depth + 1, 0 }))
			return false;
	}
	return true;
}

GMON_HOOK_PATH static bool put_exits(struct gmon_lane *lane, enum gmon_word_kind kind)
{
	for (uint32_t depth = lane->fill.depth; depth > lane->depth; depth--)
		if (!put(lane, &(struct event){ kind, &lane->now, lane->frames[depth - 1].site,
						NULL, depth - 1, 0 }))
			return false;
	return true;
}

/* The entries that wait are listed after the events, for a reader of a hung or dead program. */
GMON_HOOK_PATH static void show_young(struct gmon_lane *lane, bool has_new)
{
	union gmon_fill fill = lane->fill;
	uint32_t depth = lane->depth, count = depth > fill.depth ? depth - fill.depth : 0;
	uint32_t most = (GMON_BLOCK_WORDS - fill.used) / YOUNG_WORDS;
	uint32_t used = fill.used + YOUNG_WORDS * (count < most ? count : most);

	if (has_new && count && count <= most) {
		const struct gmon_frame *frame = &lane->frames[depth - 1];
		uint64_t ticks = frame->entered.ticks - lane->written.ticks;
		uint32_t *at = gmon_lane_words(lane) + used - YOUNG_WORDS;

		at[0] = gmon_word(GMON_WORD_HIGH, ticks >> GMON_VALUE_BITS);
		at[1] = gmon_word(GMON_WORD_YOUNG, ticks);
		at[2] = frame->site->number;
	}
	__atomic_store_n(&lane->block->word_count, used, __ATOMIC_RELEASE);
}

GMON_HOOK_PATH void gmon_events_enter(struct gmon_lane *lane)
{
	if (lane->least_ticks)
		show_young(lane, true);
	else
		put_entries(lane);
}

GMON_HOOK_PATH void gmon_events_leave(struct gmon_lane *lane, enum gmon_word_kind kind)
{
	uint32_t depth = lane->depth;

	if (!depth)
		return;

	bool is_short = depth > lane->fill.depth &&
			lane->now.ticks - lane->frames[depth - 1].entered.ticks < lane->least_ticks;

	if (!is_short)
		put_entries(lane);
	lane->depth = depth - 1;
	if (is_short) {
		gmon_lane_estimate_own(lane, lane->dropped_ticks);
		show_young(lane, false);
	} else {
		put_exits(lane, kind);
	}
}

GMON_HOOK_PATH void gmon_events_suspend(struct gmon_lane *lane)
{
	uint32_t depth = lane->depth;
	const struct gmon_frame *frame = &lane->frames[depth - 1];
	bool is_written = put_entries(lane);

	lane->depth = depth - 1;
	if (is_written)
		put(lane, &(struct event){ GMON_WORD_LEFT, &lane->now, frame->site, "suspended",
					   depth - 1, frame->part });
}

GMON_HOOK_PATH void gmon_events_resume(struct gmon_lane *lane)
{
	uint32_t depth = lane->depth;
	const struct gmon_frame *frame = &lane->frames[depth];
	bool is_written = put_entries(lane);

	lane->depth = depth + 1;
	if (is_written)
		put(lane, &(struct event){ GMON_WORD_ENTRY, &lane->now, frame->site, "resumed",
					   depth + 1, frame->part });
}

GMON_HOOK_PATH bool gmon_events_catch_up(struct gmon_lane *lane)
{
	return put_exits(lane, GMON_WORD_LEFT);
}

GMON_HOOK_PATH void gmon_events_note(struct gmon_lane *lane, enum gmon_word_kind kind,
				     const char *text)
{
	if (gmon_events_catch_up(lane) && put_entries(lane))
		put(lane, &(struct event){ kind, &lane->now, NULL, text, lane->fill.depth, 0 });
}
