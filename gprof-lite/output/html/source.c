/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The source files of the HTML report: the hottest first, and of long ones only what ran. */
#include "base/text_file.h"
#include "output/html/parts.h"

enum {
	MOST_SOURCE_BYTES = 3 * 1000 * 1000,
	WHOLE_FILE_LINES = 3000,
	CONTEXT_LINES = 12,
	LONGEST_LINE = 300,
	TAB_WIDTH = 8,
};

static double cost_of(const struct annotated_file *file)
{
	double cost = 0;

	FOR_EACH (line, file->lines)
		cost += line->cost;
	return cost;
}

/* Tabs become spaces, because the escaping of JSON would not keep them. */
static void write_line(struct json_writer *json, const char *text)
{
	char line[LONGEST_LINE + TAB_WIDTH + sizeof("…")];
	size_t length = 0;

	for (; *text && (length < LONGEST_LINE ||
			 (text_continues_character(*text) && length < LONGEST_LINE + TAB_WIDTH));
	     text++)
		do
			line[length++] = (char)(*text == '\t' ? ' ' : *text);
		while (*text == '\t' && length % TAB_WIDTH);
	stpcpy(line + length, *text ? "…" : "");
	json_put_text(json, NULL, line);
}

static bool has_figures(const struct annotated_line *line)
{
	return line->cost > 0 || line->total_count;
}

static bool is_long(const struct text_file *source)
{
	size_t count = 0;

	for (const char *at = source->next; *at; at++)
		count += *at == '\n' || (*at == '\r' && at[1] != '\n') || !at[1];
	return count > WHOLE_FILE_LINES;
}

/* Where lines are skipped, the list has the number of the next line. */
static void write_text(struct json_writer *json, const struct annotated_file *file,
		       struct text_file *source, uint64_t end, struct notes *notes)
{
	const struct annotated_line *next = file->lines.items, *last = &ARRAY_LAST(file->lines);
	bool is_excerpt = is_long(source);
	uint32_t expected = 0;

	for (const char *text; (text = text_file_line(source));) {
		int64_t number = source->line_number;

		while (next < last && (!has_figures(next) || next->number < number - CONTEXT_LINES))
			next++;
		if ((is_excerpt && llabs(next->number - number) > CONTEXT_LINES) ||
		    printer_position(json->out) > end)
			continue;
		if (number != expected)
			json_put_number(json, NULL, (double)number);
		write_line(json, text);
		expected = source->line_number + 1;
	}
	if (last->number > source->line_number)
		note(notes, "%s has no line %u, so it is not the file that was compiled",
		     file->path, (unsigned)last->number);
}

static double count_of(const struct annotated_line *line)
{
	enum { NO_COUNT = -1, UNKNOWN_COUNT = -2 };

	if (line->has_unknown_count)
		return UNKNOWN_COUNT;
	return line->counts.length ? (double)line->total_count : NO_COUNT;
}

static void write_file(struct json_writer *json, const struct annotation *annotation,
		       const struct annotated_file *file, uint64_t end, struct notes *notes)
{
	AUTO(text_file) struct text_file source = { 0 };
	struct error *error = text_file_open(&source, file->path);

	json_open(json, NULL, '{');
	json_put_number(json, "id", (double)(file - annotation->files.items));
	json_put_text(json, "path", file->recorded_path);
	json_put_flag(json, "hasLineCounts", file->has_gcov);
	JSON_COLUMN(json, "line", number, line, file->lines, line->number);
	JSON_COLUMN(json, "time", number, line, file->lines, line->cost);
	JSON_COLUMN(json, "count", number, line, file->lines, count_of(line));
	json_open(json, "text", '[');
	if (error)
		note_error(notes, error, "its lines are not in the page");
	else
		write_text(json, file, &source, end, notes);
	json_close(json, ']');
	json_put_number(json, "lineCount", source.line_number);
	json_close(json, '}');
	error_free(error);
}

struct costed_file {
	const struct annotated_file *file;
	double cost;
};

static int by_cost(const void *left, const void *right)
{
	const struct costed_file *a = left, *b = right;

	ORDER_BY(b->cost, a->cost);
	ORDER_BY(a->file, b->file);
	return 0;
}

void html_write_source(struct json_writer *json, const struct annotation *annotation,
		       struct notes *notes)
{
	ARRAY(struct costed_file) order = { 0 };
	uint64_t end = printer_position(json->out) + MOST_SOURCE_BYTES;

	FOR_EACH (file, annotation->files)
		if (file->lines.length)
			ARRAY_PUSH(order) = (struct costed_file){ file, cost_of(file) };
	ARRAY_SORT(order, by_cost);
	json_open(json, "source", '{');
	JSON_COLUMN(json, "missing", text, path, annotation->missing, *path);
	json_open(json, "files", '[');
	FOR_EACH (each, order)
		if (printer_position(json->out) <= end)
			write_file(json, annotation, each->file, end, notes);
	json_close(json, ']');
	json_close(json, '}');
	if (printer_position(json->out) > end)
		note(notes,
		     "the page has only the first %d MB of the source, the hottest files first; -A lists it all",
		     MOST_SOURCE_BYTES / 1000000);
	free(order.items);
}
