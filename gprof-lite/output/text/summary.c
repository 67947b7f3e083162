/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=summary: at most 60 lines of 120 columns, which the limits of its sections add up to. */
#include "analysis/summary/summary.h"

#include <inttypes.h>

#include "output/text/screen.h"
#include "output/text/text.h"

enum { MOST_WIDTH = 120, BAR_WIDTH = 10, LONGEST_PLACE = 32 };
enum { MOST_PROGRAMS = 4, MOST_STEPS = 10, FIRST_STEPS = 2, MOST_COMMAND_LINES = 2 };

static void write_heading(struct screen *screen, const char *title, const char *explanation)
{
	screen_end_line(screen);
	screen_print(screen, INK_BOLD, "%s", title);
	screen_print(screen, INK_FAINT, "%s", explanation);
	screen_end_line(screen);
}

static enum ink ink_of(const struct summary *summary, double value)
{
	return value >= 0.2 * summary->total  ? INK_HOT :
	       value >= 0.05 * summary->total ? INK_WARM :
						INK_PLAIN;
}

/* It takes 18 columns, which the headings allow for. */
static void write_cost(struct screen *screen, const struct summary *summary, enum ink ink,
		       double value)
{
	double units = measure_in_units(summary->measure, value);

	screen_print(screen, ink, "%9.*f %c %5.1f%%", units < 1000 ? 3 : 0, units,
		     summary->measure->unit.letter, percent_of(value, summary->total));
}

static void write_self(struct screen *screen, const struct summary *summary, double value)
{
	write_cost(screen, summary, ink_of(summary, value), value);
}

static void write_bar(struct screen *screen, const struct summary *summary, double value)
{
	screen_print(screen, INK_PLAIN, "  ");
	if (screen->width >= MOST_WIDTH - 2 * BAR_WIDTH)
		screen_print_bar(screen, ink_of(summary, value), value / summary->total, BAR_WIDTH);
	else
		screen_print_bar(screen, ink_of(summary, value), value / summary->total,
				 BAR_WIDTH / 2);
}

/* For the caller to free; it is empty if the place is not known. */
static char *spell_place(struct source_place place)
{
	return place.path ? text_format("%s:%" PRIu32, lbasename(place.path), place.line) :
			    xstrdup("");
}

static size_t place_columns(struct source_place place)
{
	AUTO(pointer) char *text = spell_place(place);

	return screen_columns(text) < LONGEST_PLACE ? screen_columns(text) : LONGEST_PLACE;
}

static void write_place(struct screen *screen, struct source_place place)
{
	AUTO(pointer) char *text = spell_place(place);

	screen_print_name(screen, INK_PLACE, text, LONGEST_PLACE);
}

/* Ends the line.  Places line up after the longest name of their section, if there is room. */
static void write_name_and_place(struct screen *screen, const char *name, size_t longest,
				 struct source_place place)
{
	size_t room = screen_room(screen), needed = place.path ? place_columns(place) + 2 : 0;
	size_t columns = room > 2 * needed ? room - needed : room / 2;
	size_t end = screen->column + (longest < columns ? longest : columns) + 2;

	screen_print_name(screen, INK_PLAIN, name, columns);
	if (place.path) {
		screen_move_to(screen, end);
		write_place(screen, place);
	}
	screen_end_line(screen);
}

static void write_count(struct screen *screen, uint64_t count, const char *several)
{
	if (count > 1)
		screen_print(screen, INK_PLAIN, ", %" PRIu64 " %s", count, several);
}

static void write_time_off_cpu(struct screen *screen, const struct run_times *times, double part_ns,
			       const char *what)
{
	if (part_ns >= 0.01 * NS_PER_SECOND && part_ns >= times->wall_ns / 10)
		screen_print(screen, INK_PLAIN, ", %.2f s %s", part_ns / NS_PER_SECOND, what);
}

static void write_run(struct screen *screen, const struct summary *summary)
{
	const struct run_times *times = &summary->times;
	const struct measure *measure = summary->measure;

	screen_print_name(screen, INK_BOLD, summary->name, LONGEST_PLACE);
	screen_print(screen, INK_PLAIN, ": ");
	if (times->processes) {
		screen_print(screen, INK_PLAIN, "%.2f s of CPU time in %s%.2f s",
			     times->cpu_ns / NS_PER_SECOND, times->is_unfinished ? "at least " : "",
			     times->wall_ns / NS_PER_SECOND);
		write_time_off_cpu(screen, times, times->blocked_ns,
				   times->lacks_ready_time ? "waiting or without a free CPU" :
							     "waiting");
		write_time_off_cpu(screen, times, times->ready_ns, "without a free CPU");
		write_count(screen, times->runs, "runs");
		write_count(screen, times->processes > times->runs ? times->processes : 0,
			    "processes");
		write_count(screen, times->threads > times->processes ? times->threads : 0,
			    "threads");
		write_count(screen, times->samples, "samples");
	}
	if (summary->graph->has_classic_files)
		screen_print(screen, INK_PLAIN,
			     "%stotals are estimated from calls, for lack of a record",
			     times->processes ? "; " : "");
	screen_end_line(screen);
	screen_print(screen, INK_FAINT, "Shares are of the %.3f %c %s",
		     measure_in_units(measure, summary->total), measure->unit.letter,
		     summary->is_selection ? "selected" : "sampled");
	if (summary->profiler > 0)
		screen_print(screen, INK_FAINT, ", without the profiler's %.3f %c",
			     measure_in_units(measure, summary->profiler), measure->unit.letter);
	screen_print(screen, INK_FAINT, ".");
	screen_end_line(screen);
}

static void write_programs(struct screen *screen, const struct summary *summary)
{
	size_t count = summary->programs.length;
	double rest = 0;

	write_heading(screen, "Programs", "");
	FOR_EACH (program, summary->programs) {
		if (program - summary->programs.items >= MOST_PROGRAMS &&
		    count > MOST_PROGRAMS + 1) {
			rest += program->value;
			continue;
		}
		write_self(screen, summary, program->value);
		write_bar(screen, summary, program->value);
		screen_print_name(screen, INK_PLAIN, program->name, LONGEST_PLACE);
		write_count(screen, program->processes, "processes");
		screen_end_line(screen);
	}
	if (count <= MOST_PROGRAMS + 1)
		return;
	write_self(screen, summary, rest);
	write_bar(screen, summary, rest);
	screen_print(screen, INK_FAINT, "%zu more", count - MOST_PROGRAMS);
	screen_end_line(screen);
}

/* For the caller to free. */
static char *spell_calls(const struct node *node)
{
	if (node->calls)
		return text_format("%" PRIu64, node->calls + node->inner_calls);
	return xstrdup(node->symbol->kind == SYMBOL_INLINED ? "inlined" : "");
}

static size_t wider(size_t columns, const char *text)
{
	return screen_columns(text) > columns ? screen_columns(text) : columns;
}

static void write_functions(struct screen *screen, const struct summary *summary)
{
	size_t longest = 0, calls_width = 0;

	FOR_EACH (function, summary->functions) {
		AUTO(pointer) char *name = summary_name(summary, function->node);
		AUTO(pointer) char *calls = spell_calls(function->node);

		longest = wider(longest, name);
		calls_width = wider(calls_width, calls);
	}
	calls_width = wider(calls_width, calls_width ? "calls" : "");
	write_heading(screen, summary->is_own_code ? "Your functions" : "Functions",
		      summary->is_own_code ? "  (self includes the library code that they call)" :
					     "");
	screen_print(screen, INK_FAINT, "%18s %6s%18s", "self", "error", "total");
	if (calls_width)
		screen_print(screen, INK_FAINT, "  %*s", (int)calls_width, "calls");
	screen_end_line(screen);
	FOR_EACH (function, summary->functions) {
		const struct node *node = function->node;
		AUTO(pointer) char *name = summary_name(summary, node);
		AUTO(pointer) char *calls = spell_calls(node);
		AUTO(pointer)
		char *error = text_format("±%.1f", percent_of(function->error, summary->total));

		write_self(screen, summary, node->cost.self);
		screen_print(screen, INK_FAINT, " %*s", 6 + (int)strlen("±") - 1, error);
		write_cost(screen, summary, INK_PLAIN, cost_total(node->cost));
		if (calls_width)
			screen_print(screen, node->calls ? INK_PLAIN : INK_FAINT, "  %*s",
				     (int)calls_width, calls);
		write_bar(screen, summary, node->cost.self);
		write_name_and_place(screen, name, longest,
				     (struct source_place){ node->location.path,
							    node->location.line });
	}
}

static char *name_step(const struct summary *summary, const struct hot_step *step)
{
	char *name = summary_name(summary, graph_find_node(summary->graph, step->function));

	return reconcat(name, name, step->is_recursive ? " (recursive)" : "", NULL);
}

/* A long path loses its middle, since its end is where the cost is. */
static bool shows_step(const struct hot_path *path, size_t i)
{
	return path->length <= MOST_STEPS || i < FIRST_STEPS ||
	       path->length - i < MOST_STEPS - FIRST_STEPS;
}

static void write_path(struct screen *screen, const struct summary *summary)
{
	const struct hot_path *path = &summary->path;
	size_t longest = 0, depth = 0;

	for (size_t i = 0; i < path->length; i++)
		if (shows_step(path, i)) {
			AUTO(pointer) char *name = name_step(summary, &path->items[i]);
			size_t end = depth++ + screen_columns(name);

			longest = end > longest ? end : longest;
		}
	write_heading(screen, "Hot path", "  (each calls the next, at that line)");
	depth = 0;
	for (size_t i = 0; i < path->length; i++) {
		const struct hot_step *step = &path->items[i];

		if (shows_step(path, i)) {
			AUTO(pointer) char *name = name_step(summary, step);

			write_cost(screen, summary, INK_PLAIN, step->total);
			screen_move_to(screen, screen->column + 2 + depth);
			write_name_and_place(screen, name, longest - depth++, step->place);
		} else if (i == FIRST_STEPS) {
			screen_print(screen, INK_FAINT, "%*s(%zu more)", 20 + (int)depth, "",
				     path->length - MOST_STEPS + 1);
			screen_end_line(screen);
		}
	}
}

/* Tabs would be shown as other control characters are. */
static void write_source_text(struct screen *screen, const char *text)
{
	AUTO(pointer) char *copy = xstrdup(text);

	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	screen_print(screen, INK_PLAIN, "%s", copy);
}

static void write_lines(struct screen *screen, const struct summary *summary)
{
	size_t longest = 0;

	FOR_EACH (line, summary->lines)
		longest = place_columns(line->place) > longest ? place_columns(line->place) :
								 longest;
	write_heading(screen, summary->is_own_code ? "Your lines" : "Lines", "  (by self)");
	FOR_EACH (line, summary->lines) {
		write_self(screen, summary, line->self);
		write_bar(screen, summary, line->self);

		size_t text_column = screen->column + longest + 2;

		write_place(screen, line->place);
		if (line->text) {
			screen_move_to(screen, text_column);
			write_source_text(screen, line->text);
		}
		screen_end_line(screen);
		if (!line->callee || line->in_callee < line->self / 4)
			continue;
		screen_move_to(screen, text_column);
		screen_print(screen, INK_FAINT, "^ %.0f%% of it in ",
			     percent_of(line->in_callee, line->self));
		screen_print_name(screen, INK_FAINT, line->callee, MOST_WIDTH);
		screen_end_line(screen);
	}
}

/* After the last space that parts two words, if the rest then fits; or else anywhere but in an
 * escape. */
static size_t find_break(const char *text, size_t room)
{
	size_t length = text_length_within(text, room);

	for (size_t at = length; strlen(text + at) <= room && at > 1; at--)
		if (text[at - 1] == ' ' && text[at - 2] != '\\')
			return at;
	while (text[length - 1] == '\\')
		length--;
	return length;
}

/* A backslash before the end of a line joins it to the next, so a long command can still be pasted.
 */
static void write_command(struct screen *screen, const struct summary_command *command)
{
	size_t room = screen->width - strlen("  \\");
	const char *rest = command->text;

	if (strlen(rest) > MOST_COMMAND_LINES * room - 2)
		return;
	screen_print(screen, INK_PLAIN, "  ");
	if (strlen(rest) > room) {
		size_t length = find_break(rest, room);

		screen_print(screen, INK_BOLD, "%.*s\\", (int)length, rest);
		screen_end_line(screen);
		rest += length;
	}
	screen_print(screen, INK_BOLD, "%s", rest);
	if (screen_room(screen) >= strlen("  # ") + strlen(command->purpose))
		screen_print(screen, INK_FAINT, "  # %s", command->purpose);
	screen_end_line(screen);
}

struct error *summary_write(struct output *output, const void *result)
{
	const struct summary *summary = result;
	struct screen screen = screen_open(output_new_page(output), MOST_WIDTH);

	write_run(&screen, summary);
	if (summary->programs.length > 1)
		write_programs(&screen, summary);
	if (summary->functions.length)
		write_functions(&screen, summary);
	if (summary->path.length)
		write_path(&screen, summary);
	if (summary->lines.length)
		write_lines(&screen, summary);
	if (summary->commands.length && !output->style->brief) {
		write_heading(&screen, "To go deeper", "");
		FOR_EACH (command, summary->commands)
			write_command(&screen, command);
	}
	return NULL;
}
