/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/last_state.h"

/* A block that is full has at least this many events, even with texts. */
enum { EVENTS_IN_BLOCK = 256 };

static void keep(struct steps *steps, struct step step)
{
	step.text = step.text ? xstrdup(step.text) : NULL;
	ARRAY_PUSH(*steps) = step;
}

static void drop_oldest(struct steps *steps, size_t kept)
{
	if (steps->length <= kept)
		return;

	size_t count = steps->length - kept;

	for (size_t i = 0; i < count; i++)
		free((char *)(uintptr_t)steps->items[i].text);
	memmove(steps->items, steps->items + count, kept * sizeof(*steps->items));
	steps->length = kept;
}

static bool is_event(const struct step *step)
{
	if (step->kind == STEP_ENTER)
		return !step->is_resumed || step_follows_switch(step);
	return step->kind != STEP_LEAVE || step->ending <= ENDING_JUMP ||
	       step->ending == ENDING_SWITCH;
}

static void find_state(struct last_state *state, const struct traces *traces,
		       const struct traced_thread *thread, size_t most_events, size_t last_blocks)
{
	AUTO(replay) struct replay replay;
	struct spent at_last_event = { 0, 0 };

	*state = (struct last_state){ 0 };
	replay_init(&replay, traces, thread, last_blocks);
	for (struct step step; replay_next(&replay, &step);) {
		if (step.kind == STEP_LEAVE && step.ending == ENDING_NONE)
			keep(&state->open, step);
		if (!is_event(&step))
			continue;
		at_last_event = replay.spent;
		keep(&state->events, step);
		if (state->events.length > 2 * most_events)
			drop_oldest(&state->events, most_events);
	}
	drop_oldest(&state->events, most_events);

	const struct block_facts *block = &replay.reader.facts;
	bool is_at_end = replay.time_ns < replay.limits.range.until_ns && replay.reader.place;

	state->unlisted = replay.unlisted;
	state->has_ended = is_at_end && block->has_ended;
	state->has_jumped = is_at_end && block->has_jumped && state->open.length == replay.level;
	state->end_ns = replay.time_ns;
	state->quiet = spent_less(replay.spent, at_last_event);
}

void last_state_init(struct last_state *state, const struct traces *traces,
		     const struct traced_thread *thread, size_t most_events)
{
	find_state(state, traces, thread, most_events, 2 + most_events / EVENTS_IN_BLOCK);
	if (!state->unlisted)
		return;
	/* Only earlier blocks name the outer calls of a deep stack. */
	last_state_fini(state);
	find_state(state, traces, thread, most_events, SIZE_MAX);
}

void last_state_fini(struct last_state *state)
{
	drop_oldest(&state->open, 0);
	drop_oldest(&state->events, 0);
	free(state->open.items);
	free(state->events.items);
}
