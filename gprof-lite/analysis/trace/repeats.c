/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/repeats.h"

enum { ITEMS_HELD = 2 * LONGEST_PERIOD };

void repeat_finder_init(struct repeat_finder *finder, const struct traces *traces,
			const struct traced_thread *thread, size_t most_lines)
{
	*finder = (struct repeat_finder){ .most_lines = most_lines };
	replay_init(&finder->replay, traces, thread, SIZE_MAX);
	ARRAY_PUSH(finder->levels) = (struct repeat_level){ 0 };
}

void repeat_finder_fini(struct repeat_finder *finder)
{
	FOR_EACH (line, finder->lines)
		free(line->text);
	free(finder->lines.items);
	free(finder->items.items);
	free(finder->levels.items);
	replay_fini(&finder->replay);
}

static uint64_t end_line(const struct repeat_finder *finder)
{
	return finder->first_line + finder->lines.length;
}

static struct line *line_at(const struct repeat_finder *finder, uint64_t number)
{
	return &finder->lines.items[number - finder->first_line];
}

static uint64_t combine(uint64_t shape, uint64_t part)
{
	return gmon_mix(gmon_mix(shape) + part + 1);
}

static uint64_t shape_of_items(const struct repeat_item *items, size_t count)
{
	uint64_t shape = 0;

	for (size_t i = 0; i < count; i++)
		shape = combine(shape, items[i].shape);
	return shape;
}

/* Adds the last lines, from the second number on, to their like at the first, and drops them. */
static void merge_lines(struct repeat_finder *finder, uint64_t into, uint64_t from)
{
	struct line *line = line_at(finder, into);

	for (uint64_t number = from; number < end_line(finder); number++, line++) {
		struct line *other = line_at(finder, number);

		if (line->kind != LINE_REPEAT)
			line->count += other->count;
		spent_add(&line->spent, other->spent);
		line->longest_ns = line->longest_ns > other->longest_ns ? line->longest_ns :
									  other->longest_ns;
		free(other->text);
	}
	finder->lines.length = (size_t)(from - finder->first_line);
}

static void set_turns(struct repeat_finder *finder, struct repeat_item *repeat, uint64_t turns)
{
	line_at(finder, repeat->first_line)->count = repeat->turns = turns;
	repeat->shape = combine(repeat->body_shape, ~turns);
	finder->items.length = (size_t)(repeat - finder->items.items) + 1;
}

/* Whether the last items, so many, were another turn of the repeat before them. */
static bool add_turn(struct repeat_finder *finder, size_t period, uint64_t shape)
{
	struct repeat_item *turn = &finder->items.items[finder->items.length - period],
			   *repeat = turn - 1;

	if (!repeat->turns || repeat->body_shape != shape ||
	    repeat->first_line < finder->next_line ||
	    turn->first_line - repeat->first_line - 2 != end_line(finder) - turn->first_line)
		return false;
	merge_lines(finder, repeat->first_line + 1, turn->first_line);
	set_turns(finder, repeat, repeat->turns + 1);
	return true;
}

/* Folds the last items, so many, into a new repeat if they equal those before them. */
static bool start_repeat(struct repeat_finder *finder, size_t period, uint64_t shape)
{
	struct repeat_item *second = &finder->items.items[finder->items.length - period],
			   *first = second - period;
	size_t line_count = (size_t)(second->first_line - first->first_line);

	if (first->shape != second->shape || first->first_line < finder->next_line ||
	    line_count != end_line(finder) - second->first_line ||
	    shape_of_items(first, period) != shape)
		return false;
	merge_lines(finder, first->first_line, second->first_line);

	double end_ns = ARRAY_LAST(finder->lines).time_ns;

	for (int i = 0; i < 2; i++)
		ARRAY_PUSH(finder->lines) = (struct line){ .kind = LINE_REPEAT_END,
							   .is_single = line_count == 1,
							   .time_ns = end_ns };

	struct line *head = line_at(finder, first->first_line);

	memmove(head + 1, head, line_count * sizeof(*head));
	*head = (struct line){ .kind = LINE_REPEAT,
			       .is_single = line_count == 1,
			       .time_ns = head[1].time_ns };
	first->body_shape = shape;
	set_turns(finder, first, 2);
	return true;
}

static bool fold_once(struct repeat_finder *finder)
{
	size_t count = finder->items.length - ARRAY_LAST(finder->levels).first_item;
	const struct repeat_item *end = finder->items.items + finder->items.length;

	for (size_t period = 1; period <= LONGEST_PERIOD && period < count; period++) {
		bool may_repeat = 2 * period <= count && end[-1].shape == (end - period)[-1].shape;

		if (!may_repeat && !(end - period)[-1].turns)
			continue;

		uint64_t shape = shape_of_items(end - period, period);

		if (add_turn(finder, period, shape) ||
		    (may_repeat && start_repeat(finder, period, shape)))
			return true;
	}
	return false;
}

static void add_item(struct repeat_finder *finder, uint64_t first_line, uint64_t shape)
{
	struct repeat_level *level = &ARRAY_LAST(finder->levels);

	if (finder->most_lines == 1)
		return;
	if (finder->items.length - level->first_item == ITEMS_HELD) {
		struct repeat_item *oldest = &finder->items.items[level->first_item];

		level->shape = combine(level->shape, oldest->shape);
		memmove(oldest, oldest + 1, (ITEMS_HELD - 1) * sizeof(*oldest));
		finder->items.length--;
	}
	ARRAY_PUSH(finder->items) = (struct repeat_item){ .first_line = first_line,
							  .shape = shape };
	while (fold_once(finder))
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

static void leave(struct repeat_finder *finder, const struct step *step)
{
	struct repeat_level level = finder->levels.items[--finder->levels.length];
	uint64_t shape = level.shape;

	for (size_t i = level.first_item; i < finder->items.length; i++)
		shape = combine(shape, finder->items.items[i].shape);
	finder->items.length = level.first_item;
	if (level.first_line + 1 == end_line(finder))
		ARRAY_LAST(finder->lines).kind = LINE_CALL;
	else
		ARRAY_PUSH(finder->lines) = line_of(step, LINE_CLOSE);

	struct line *line = &ARRAY_LAST(finder->lines);

	line->ending = step->ending;
	line->spent = step->total;
	line->longest_ns = spent_ns(step->total);
	shape = combine(shape,
			(uint64_t)step->function << 8 | step->ending << 1 | step->is_resumed);
	add_item(finder, level.first_line, add_text_to_shape(shape, step->text));
}

static void add_step(struct repeat_finder *finder, const struct step *step)
{
	uint64_t number = end_line(finder);

	if (step->kind == STEP_LEAVE) {
		leave(finder, step);
	} else if (step->kind == STEP_ENTER) {
		ARRAY_PUSH(finder->levels) = (struct repeat_level){ number, 0,
								    finder->items.length };
		ARRAY_PUSH(finder->lines) = line_of(step, LINE_OPEN);
	} else {
		ARRAY_PUSH(finder->lines) = line_of(step, step->kind == STEP_MARK ? LINE_MARK :
							  step->kind == STEP_GAP  ? LINE_GAP :
										    LINE_PAUSE);
		add_item(finder, number, add_text_to_shape(~(uint64_t)step->kind, step->text));
	}
}

static void drop_handed_out(struct repeat_finder *finder)
{
	size_t count = (size_t)(finder->next_line - finder->first_line);

	for (size_t i = 0; i < count; i++)
		free(finder->lines.items[i].text);
	finder->lines.length -= count;
	memmove(finder->lines.items, finder->lines.items + count,
		finder->lines.length * sizeof(struct line));
	finder->first_line = finder->next_line;
}

const struct line *repeat_finder_next(struct repeat_finder *finder)
{
	struct step step;

	if (finder->next_line - finder->first_line > finder->most_lines)
		drop_handed_out(finder);
	while (end_line(finder) - finder->next_line <= finder->most_lines &&
	       replay_next(&finder->replay, &step))
		add_step(finder, &step);
	return finder->next_line < end_line(finder) ? line_at(finder, finder->next_line++) : NULL;
}
