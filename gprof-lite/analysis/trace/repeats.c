/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/repeats.h"

enum { ITEMS_HELD = 2 * LONGEST_PERIOD };

void folding_init(struct folding *folding, const struct traced_thread *thread,
		  const struct view_functions *functions, struct view_limits limits,
		  size_t most_lines)
{
	*folding = (struct folding){ .most_lines = most_lines };
	replay_init(&folding->replay, thread, functions, limits, SIZE_MAX);
	ARRAY_PUSH(folding->levels) = (struct fold_level){ 0 };
}

void folding_fini(struct folding *folding)
{
	FOR_EACH (line, folding->lines)
		free(line->text);
	free(folding->lines.items);
	free(folding->items.items);
	free(folding->levels.items);
	replay_fini(&folding->replay);
}

static uint64_t end_line(const struct folding *folding)
{
	return folding->first_line + folding->lines.length;
}

static struct line *line_at(const struct folding *folding, uint64_t number)
{
	return &folding->lines.items[number - folding->first_line];
}

static uint64_t combine(uint64_t shape, uint64_t part)
{
	return gmon_mix(gmon_mix(shape) + part + 1);
}

static uint64_t shape_of_items(const struct fold_item *items, size_t count)
{
	uint64_t shape = 0;

	for (size_t i = 0; i < count; i++)
		shape = combine(shape, items[i].shape);
	return shape;
}

/* Adds the last lines, from the second number on, to their like at the first, and drops them. */
static void merge_lines(struct folding *folding, uint64_t into, uint64_t from)
{
	struct line *line = line_at(folding, into);

	for (uint64_t number = from; number < end_line(folding); number++, line++) {
		struct line *other = line_at(folding, number);

		if (line->kind != LINE_REPEAT)
			line->count += other->count;
		spent_add(&line->spent, other->spent);
		line->longest_ns = line->longest_ns > other->longest_ns ? line->longest_ns :
									  other->longest_ns;
		free(other->text);
	}
	folding->lines.length = (size_t)(from - folding->first_line);
}

static void set_turns(struct folding *folding, struct fold_item *repeat, uint64_t turns)
{
	line_at(folding, repeat->first_line)->count = repeat->turns = turns;
	repeat->shape = combine(repeat->body_shape, ~turns);
	folding->items.length = (size_t)(repeat - folding->items.items) + 1;
}

/* Whether the last items, so many, were another turn of the repeat before them. */
static bool add_turn(struct folding *folding, size_t period, uint64_t shape)
{
	struct fold_item *turn = &folding->items.items[folding->items.length - period],
			 *repeat = turn - 1;

	if (!repeat->turns || repeat->body_shape != shape ||
	    repeat->first_line < folding->next_line ||
	    turn->first_line - repeat->first_line - 2 != end_line(folding) - turn->first_line)
		return false;
	merge_lines(folding, repeat->first_line + 1, turn->first_line);
	set_turns(folding, repeat, repeat->turns + 1);
	return true;
}

/* Whether they were the same as those before them. */
static bool start_repeat(struct folding *folding, size_t period, uint64_t shape)
{
	struct fold_item *second = &folding->items.items[folding->items.length - period],
			 *first = second - period;
	size_t line_count = (size_t)(second->first_line - first->first_line);

	if (first->shape != second->shape || first->first_line < folding->next_line ||
	    line_count != end_line(folding) - second->first_line ||
	    shape_of_items(first, period) != shape)
		return false;
	merge_lines(folding, first->first_line, second->first_line);

	double end_ns = ARRAY_LAST(folding->lines).time_ns;

	for (int i = 0; i < 2; i++)
		ARRAY_PUSH(folding->lines) = (struct line){ .kind = LINE_REPEAT_END,
							    .is_single = line_count == 1,
							    .time_ns = end_ns };

	struct line *head = line_at(folding, first->first_line);

	memmove(head + 1, head, line_count * sizeof(*head));
	*head = (struct line){ .kind = LINE_REPEAT,
			       .is_single = line_count == 1,
			       .time_ns = head[1].time_ns };
	first->body_shape = shape;
	set_turns(folding, first, 2);
	return true;
}

static bool fold_once(struct folding *folding)
{
	size_t count = folding->items.length - ARRAY_LAST(folding->levels).first_item;
	const struct fold_item *end = folding->items.items + folding->items.length;

	for (size_t period = 1; period <= LONGEST_PERIOD && period < count; period++) {
		bool may_repeat = 2 * period <= count && end[-1].shape == (end - period)[-1].shape;

		if (!may_repeat && !(end - period)[-1].turns)
			continue;

		uint64_t shape = shape_of_items(end - period, period);

		if (add_turn(folding, period, shape) ||
		    (may_repeat && start_repeat(folding, period, shape)))
			return true;
	}
	return false;
}

static void add_item(struct folding *folding, uint64_t first_line, uint64_t shape)
{
	struct fold_level *level = &ARRAY_LAST(folding->levels);

	if (folding->most_lines == 1)
		return;
	if (folding->items.length - level->first_item == ITEMS_HELD) {
		struct fold_item *oldest = &folding->items.items[level->first_item];

		level->shape = combine(level->shape, oldest->shape);
		memmove(oldest, oldest + 1, (ITEMS_HELD - 1) * sizeof(*oldest));
		folding->items.length--;
	}
	ARRAY_PUSH(folding->items) = (struct fold_item){ .first_line = first_line, .shape = shape };
	while (fold_once(folding))
		;
}

static struct line line_of(const struct step *step, enum line_kind kind)
{
	return (struct line){ .kind = kind,
			      .is_resumed = step->is_resumed,
			      .follows_switch = step_follows_switch(step),
			      .function = step->function,
			      .count = 1,
			      .text = step->text ? xstrdup(step->text) : NULL,
			      .time_ns = step->time_ns };
}

static uint64_t add_text_to_shape(uint64_t shape, const char *text)
{
	for (; text && *text; text++)
		shape = combine(shape, (uint8_t)*text);
	return shape;
}

static void leave(struct folding *folding, const struct step *step)
{
	struct fold_level level = folding->levels.items[--folding->levels.length];
	uint64_t shape = level.shape;

	for (size_t i = level.first_item; i < folding->items.length; i++)
		shape = combine(shape, folding->items.items[i].shape);
	folding->items.length = level.first_item;
	if (level.first_line + 1 == end_line(folding))
		ARRAY_LAST(folding->lines).kind = LINE_CALL;
	else
		ARRAY_PUSH(folding->lines) = line_of(step, LINE_CLOSE);

	struct line *line = &ARRAY_LAST(folding->lines);

	line->ending = step->ending;
	line->spent = step->total;
	line->longest_ns = spent_ns(step->total);
	shape = combine(shape,
			(uint64_t)step->function << 8 | step->ending << 1 | step->is_resumed);
	add_item(folding, level.first_line, add_text_to_shape(shape, step->text));
}

static void add_step(struct folding *folding, const struct step *step)
{
	uint64_t number = end_line(folding);

	if (step->kind == STEP_LEAVE) {
		leave(folding, step);
	} else if (step->kind == STEP_ENTER) {
		ARRAY_PUSH(folding->levels) = (struct fold_level){ number, 0,
								   folding->items.length };
		ARRAY_PUSH(folding->lines) = line_of(step, LINE_OPEN);
	} else {
		ARRAY_PUSH(folding->lines) = line_of(step, step->kind == STEP_MARK ? LINE_MARK :
							   step->kind == STEP_GAP  ? LINE_GAP :
										     LINE_PAUSE);
		add_item(folding, number, add_text_to_shape(~(uint64_t)step->kind, step->text));
	}
}

static void drop_handed_out(struct folding *folding)
{
	size_t count = (size_t)(folding->next_line - folding->first_line);

	for (size_t i = 0; i < count; i++)
		free(folding->lines.items[i].text);
	folding->lines.length -= count;
	memmove(folding->lines.items, folding->lines.items + count,
		folding->lines.length * sizeof(struct line));
	folding->first_line = folding->next_line;
}

const struct line *folding_next(struct folding *folding)
{
	struct step step;

	if (folding->next_line - folding->first_line > folding->most_lines)
		drop_handed_out(folding);
	while (end_line(folding) - folding->next_line <= folding->most_lines &&
	       replay_next(&folding->replay, &step))
		add_step(folding, &step);
	return folding->next_line < end_line(folding) ? line_at(folding, folding->next_line++) :
							NULL;
}
