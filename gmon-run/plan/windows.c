/* SPDX-License-Identifier: MIT */
#include "plan/windows.h"

#include "protocol.h"

struct placing {
	struct survey *survey;
	const struct instruction *start, *end; /* of the function */
	struct windows *windows;
};

static uint32_t size_of(const struct window *window)
{
	return window->end - window->first->address;
}

static bool is_spare(const struct survey *survey, uint32_t address)
{
	return (marks_at(survey, address) & (MARK_PADDING | MARK_TAKEN)) == MARK_PADDING;
}

static enum gmon_reason find_hindrance(const struct survey *survey,
				       const struct instruction *instruction)
{
	for (uint32_t at = instruction->address; at < end_of(instruction); at++)
		if ((marks_at(survey, at) & MARK_TAKEN) ||
		    (at > instruction->address && (marks_at(survey, at) & MARK_TARGET)))
			return GMON_REASON_JUMPED_INTO;
	/* An indirect branch must still find its landing pad. */
	return instruction->kind == FIXED || instruction->kind == LANDING ? GMON_REASON_UNMOVABLE :
									    GMON_REASON_NONE;
}

/* Whether the instruction after this one can be reached only through it, and in a stub too. */
static enum gmon_reason find_break(const struct survey *survey,
				   const struct instruction *instruction)
{
	if (!falls_through(instruction))
		return GMON_REASON_TOO_SHORT;
	if (instruction->kind == CALL || instruction->kind == CALL_INDIRECT)
		return GMON_REASON_UNMOVABLE;
	return marks_at(survey, end_of(instruction)) & MARK_TARGET ? GMON_REASON_JUMPED_INTO :
								     GMON_REASON_NONE;
}

/* Until it holds a long jump.  Returns what has stopped it, or no reason. */
static enum gmon_reason grow_forward(const struct placing *placing, struct window *window)
{
	const struct survey *survey = placing->survey;

	while (size_of(window) < LONG_JUMP_SIZE) {
		const struct instruction *next = window->last + 1;

		if (!falls_through(window->last) && is_spare(survey, window->end)) {
			window->end++;
			continue;
		}

		enum gmon_reason problem = next == placing->end ? GMON_REASON_TOO_SHORT :
								  find_break(survey, window->last);

		if (problem || (problem = find_hindrance(survey, next)))
			return problem;
		window->last = next;
		window->end = end_of(next);
	}
	return GMON_REASON_NONE;
}

static void set_taken(struct survey *survey, uint32_t from, uint32_t to, bool is_taken)
{
	for (uint32_t at = from; at < to; at++)
		survey->marks[at - survey->low] =
			(uint8_t)((marks_at(survey, at) & ~(unsigned)MARK_TAKEN) |
				  (is_taken ? MARK_TAKEN : 0));
}

static void take(struct survey *survey, const struct window *window, bool is_taken)
{
	set_taken(survey, window->first->address, window->end, is_taken);
	if (window->island)
		set_taken(survey, window->island, window->island + LONG_JUMP_SIZE, is_taken);
}

static void keep(const struct placing *placing, struct window window)
{
	take(placing->survey, &window, true);
	ARRAY_PUSH(*placing->windows) = window;
}

static bool is_in_reach(const struct window *window, int64_t address)
{
	int64_t distance = address - (window->first->address + SHORT_JUMP_SIZE);

	return distance >= INT8_MIN && distance <= INT8_MAX;
}

/* A signal handler that unwinds from the island must find the true caller, or none. */
static bool suits(const struct survey *survey, const struct window *window, uint32_t island)
{
	return is_in_reach(window, island) &&
	       (survey_stack_at(survey, island) == STACK_UNKNOWN ||
		survey_frames_agree(survey, window->first->address, island));
}

/* From the far end of the padding, as its start may be needed for the exit before it. */
static uint32_t find_padding(const struct survey *survey, const struct window *window)
{
	unsigned run = 0;

	for (int64_t at = window->first->address + SHORT_JUMP_SIZE + INT8_MAX + LONG_JUMP_SIZE - 1;
	     at >= window->first->address || is_in_reach(window, at); at--) {
		run = is_spare(survey, (uint32_t)at) ? run + 1 : 0;
		if (run >= LONG_JUMP_SIZE && suits(survey, window, (uint32_t)at))
			return (uint32_t)at;
	}
	return 0;
}

static bool has_island_in(const struct windows *windows, const struct window *host)
{
	FOR_EACH (window, *windows)
		if (window->island >= host->first->address && window->island < host->end)
			return true;
	return false;
}

/* What a large window leaves behind its own jump. */
static uint32_t find_leftover(const struct placing *placing, const struct window *window)
{
	FOR_EACH (host, *placing->windows) {
		uint32_t island = host->end - LONG_JUMP_SIZE;

		if (size_of(host) >= 2 * LONG_JUMP_SIZE && !has_island_in(placing->windows, host) &&
		    suits(placing->survey, window, island))
			return island;
	}
	return 0;
}

static bool can_make_way(const struct survey *survey, const struct instruction *instruction)
{
	return instruction->kind == PLAIN && !find_hindrance(survey, instruction);
}

/* Where there is no padding, as without optimisation: moves enough for two jumps out of the way. */
static uint32_t make_room(const struct placing *placing, const struct window *window)
{
	const struct instruction *first = window->first;

	while (first > placing->start && is_in_reach(window, first[-1].address + LONG_JUMP_SIZE))
		first--;
	for (const struct instruction *last = first;
	     last < placing->end && is_in_reach(window, first->address + LONG_JUMP_SIZE); last++) {
		if (marks_at(placing->survey, last->address) & MARK_TARGET)
			first = last;
		if (!can_make_way(placing->survey, last)) {
			first = last + 1;
		} else if (end_of(last) - first->address >= 2 * LONG_JUMP_SIZE &&
			   suits(placing->survey, window, first->address + LONG_JUMP_SIZE)) {
			keep(placing, (struct window){ first, last, end_of(last), 0 });
			return first->address + LONG_JUMP_SIZE;
		}
	}
	return 0;
}

/* If it is too small for a long jump, it gets an island.  It is kept even if that fails. */
static bool settle(const struct placing *placing, struct window window)
{
	size_t position = placing->windows->length;

	keep(placing, window);
	if (size_of(&window) < SHORT_JUMP_SIZE || size_of(&window) >= LONG_JUMP_SIZE)
		return size_of(&window) >= LONG_JUMP_SIZE;
	window.island = find_padding(placing->survey, &window);
	if (!window.island)
		window.island = find_leftover(placing, &window);
	if (!window.island)
		window.island = make_room(placing, &window);
	take(placing->survey, &window, true);
	placing->windows->items[position] = window;
	return window.island;
}

static enum gmon_reason place_entry(const struct placing *placing)
{
	struct window window = { placing->start, placing->start, end_of(placing->start), 0 };
	enum gmon_reason problem = find_hindrance(placing->survey, placing->start);

	if (problem)
		return problem;
	problem = grow_forward(placing, &window);
	return settle(placing, window) ? GMON_REASON_NONE : problem;
}

static struct window *window_with(const struct placing *placing,
				  const struct instruction *instruction)
{
	if (marks_at(placing->survey, instruction->address) & MARK_TAKEN)
		for (size_t i = placing->windows->length; i--;)
			if (instruction >= placing->windows->items[i].first &&
			    instruction <= placing->windows->items[i].last)
				return &placing->windows->items[i];
	return NULL;
}

/* It grows backwards, and joins the window before if it meets that. */
static bool place_exit(const struct placing *placing, const struct instruction *exit)
{
	struct survey *survey = placing->survey;
	struct window window = { exit, exit, end_of(exit), 0 };

	if (window_with(placing, exit))
		return true;
	if (find_hindrance(survey, exit))
		return false;
	grow_forward(placing, &window);
	while (size_of(&window) < LONG_JUMP_SIZE && !find_break(survey, window.first - 1)) {
		struct window *before = window_with(placing, window.first - 1);

		if (before) {
			before->last = window.last;
			before->end = window.end;
			take(survey, before, true);
			return true;
		}
		if (find_hindrance(survey, window.first - 1))
			break;
		window.first--;
	}
	return settle(placing, window);
}

enum gmon_reason windows_place(struct windows *windows, struct survey *survey,
			       const struct function *function, const struct exits *exits)
{
	struct code code = code_of(survey, function);
	const struct instruction *first = code.items +
					  (code.items->kind == LANDING && code.length > 1);

	windows->length = 0;
	if ((marks_at(survey, function->low) | marks_at(survey, first->address)) & MARK_LOOP)
		return GMON_REASON_LOOPS_TO_START;
	/* The list of patchable entries points at their no-ops. */
	if (first != code.items && (marks_at(survey, first->address) & MARK_TARGET) &&
	    first->kind != FILLER)
		return GMON_REASON_JUMPED_INTO;

	struct placing placing = { survey, first, code.items + code.length, windows };
	enum gmon_reason problem = place_entry(&placing);

	FOR_EACH (exit, *exits)
		if (!problem && !place_exit(&placing, *exit))
			problem = GMON_REASON_TOO_SHORT;
	if (problem)
		FOR_EACH (window, *windows)
			take(survey, window, false);
	return problem;
}

/* It grows forwards, and joins the window after if it meets that. */
static void place_return(const struct placing *placing, const struct instruction *first)
{
	struct survey *survey = placing->survey;
	struct window window = { first, first, end_of(first), 0 };

	if (find_hindrance(survey, first) || is_spare(survey, first->address))
		return;

	bool may_join = grow_forward(placing, &window) && window.last + 1 < placing->end &&
			!find_break(survey, window.last);
	struct window *after = may_join ? window_with(placing, window.last + 1) : NULL;

	if (after && !after->island && !has_island_in(placing->windows, after)) {
		after->first = first;
		take(survey, after, true);
	} else if (!settle(placing, window)) {
		take(survey, &window, false);
		placing->windows->length--;
	}
}

void windows_add_returns(struct windows *windows, struct survey *survey,
			 const struct function *function)
{
	struct code code = code_of(survey, function);
	struct placing placing = { survey, windows->length ? windows->items->first : code.items,
				   code.items + code.length, windows };

	for (const struct instruction *at = placing.start; at + 1 < placing.end; at++)
		if (call_may_end_unseen(survey, at))
			place_return(&placing, at + 1);
}
