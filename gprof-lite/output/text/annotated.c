/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A source file behind a margin of times and counts, and its summary. */
#include <inttypes.h>

#include "base/text_file.h"
#include "output/text/text.h"

enum { MARGIN_WIDTH = 16, COUNTS_WIDTH = 12 };

/* A difference that would not show in three decimals is none. */
static bool has_costly_calls(const struct annotated_line *line, const struct measure *measure)
{
	return measure_in_units(measure, line->total_cost - line->cost) >= 0.0005;
}

/* It loses decimals rather than push the source aside.  Returns its width. */
static int64_t write_total(struct printer *out, const struct annotated_line *line,
			   const struct measure *measure, int64_t room)
{
	double total = measure_in_units(measure, line->total_cost);
	int64_t spare = room - (int64_t)strlen("(.s) ") -
			count_digits((uint64_t)fmin(total + 0.5, 1e18));
	uint64_t start = printer_position(out);

	print_format(out, "(%.*f%c) ", (int)fmax(fmin((double)spare, 3), 0), total,
		     measure->unit.letter);
	return (int64_t)(printer_position(out) - start);
}

static void write_margin(struct printer *out, const struct annotated_line *line,
			 const struct measure *measure, const struct style *style)
{
	uint64_t start = printer_position(out);
	AUTO(pointer) char *counts = NULL;

	if (line->cost > 0)
		print_format(out, "%.3f%c ", measure_in_units(measure, line->cost),
			     measure->unit.letter);

	int64_t used = (int64_t)(printer_position(out) - start);

	if (!line->counts.length && !line->has_unknown_count) {
		if (has_costly_calls(line, measure))
			used += write_total(out, line, measure, MARGIN_WIDTH - used);
		print_spaces(out, MARGIN_WIDTH - used);
		return;
	}
	if (line->has_unknown_count)
		counts = xstrdup("?????");
	else if (line->total_count < style->least_count)
		counts = xstrdup("#####");
	else
		FOR_EACH (count, line->counts) {
			char *longer = text_format("%s%s%" PRIu64, counts ? counts : "",
						   counts ? "," : "", *count);

			free(counts);
			counts = longer;
		}
	print_format(out, "%*s -> ", used < COUNTS_WIDTH ? (int)(COUNTS_WIDTH - used) : 0, counts);
}

static int by_count(const void *left, const void *right)
{
	const struct annotated_line *a = left, *b = right;

	ORDER_BY(b->total_count, a->total_count);
	ORDER_BY(a->number, b->number);
	return 0;
}

static int by_cost(const void *left, const void *right)
{
	const struct annotated_line *a = left, *b = right;

	ORDER_BY(b->cost, a->cost);
	ORDER_BY(a->number, b->number);
	return 0;
}

static int by_total_cost(const void *left, const void *right)
{
	const struct annotated_line *a = left, *b = right;

	ORDER_BY(b->total_cost, a->total_cost);
	return by_cost(left, right);
}

/* The table is left out if it would only repeat the one before.  This sorts the lines. */
static void write_top_totals(struct printer *out, const struct annotation *annotation,
			     struct annotated_line *lines, size_t count, uint64_t top)
{
	const struct measure *measure = annotation->measure;
	bool has_calls = false;

	for (size_t i = 0; i < count; i++)
		has_calls |= has_costly_calls(&lines[i], measure);
	if (!has_calls)
		return;
	qsort(lines, count, sizeof(*lines), by_total_cost);
	print_format(out,
		     "\nTop %" PRIu64
		     " Lines with What They Call:\n\n     Line       self      total   %% %s\n\n",
		     top, measure->quantity);
	for (size_t i = 0; i < count && i < top && lines[i].total_cost > 0; i++)
		print_format(out, "%9" PRIu32 " %10.3f %10.3f %8.2f\n", lines[i].number,
			     measure_in_units(measure, lines[i].cost),
			     measure_in_units(measure, lines[i].total_cost),
			     percent_of(lines[i].total_cost, annotation->total));
}

static void write_top_lines(struct printer *out, const struct annotation *annotation,
			    const struct annotated_file *file, uint64_t top)
{
	size_t count = file->lines.length, size = count * sizeof(*file->lines.items);
	AUTO(pointer) struct annotated_line *lines = xmemdup(file->lines.items, size, size);

	qsort(lines, count, sizeof(*lines), by_count);
	print_format(out, "\n\nTop %" PRIu64 " Lines:\n\n     Line      Count\n\n", top);
	for (size_t i = 0; i < count && i < top && lines[i].total_count; i++)
		print_format(out, "%9" PRIu32 " %10" PRIu64 "\n", lines[i].number,
			     lines[i].total_count);

	qsort(lines, count, sizeof(*lines), by_cost);
	if (lines->cost > 0)
		print_format(out, "\nTop %" PRIu64 " Lines by Time:\n\n     Line %10s   %% %s\n\n",
			     top, annotation->measure->unit.name, annotation->measure->quantity);
	for (size_t i = 0; i < count && i < top && lines[i].cost > 0; i++)
		print_format(out, "%9" PRIu32 " %10.3f %8.2f\n", lines[i].number,
			     measure_in_units(annotation->measure, lines[i].cost),
			     percent_of(lines[i].cost, annotation->total));
	write_top_totals(out, annotation, lines, count, top);
}

static void write_summary(struct printer *out, const struct annotated_file *file)
{
	size_t counted = 0, executed = 0;
	double total = 0;

	FOR_EACH (line, file->lines) {
		counted += line->counts.length > 0;
		executed += line->total_count > 0;
		total += (double)line->total_count;
	}
	print_format(out,
		     "\nExecution Summary:\n\n"
		     "%9zu   Executable lines in this file\n"
		     "%9zu   Lines executed\n"
		     "%9.2f   Percent of the file executed\n\n"
		     "%9.0f   Total number of line executions\n"
		     "%9.2f   Average executions per line\n",
		     counted, executed, percent_of((double)executed, (double)counted), total,
		     counted ? total / (double)counted : 0);
}

void annotated_file_write(struct output *output, const struct annotation *annotation,
			  const struct annotated_file *file)
{
	const struct style *style = output->style;
	struct printer *out = output->out;
	AUTO(text_file) struct text_file source = { 0 };
	struct error *error = text_file_open(&source, file->path);
	size_t next = 0;

	if (error) {
		note(output->notes, "%s is not listed: %s", file->path, error->cause);
		error_free(error);
		return;
	}
	for (const char *text; (text = text_file_line(&source));) {
		if (next < file->lines.length &&
		    file->lines.items[next].number == source.line_number)
			write_margin(out, &file->lines.items[next++], annotation->measure, style);
		else
			print_spaces(out, MARGIN_WIDTH);
		print(out, text);
		print(out, "\n");
	}
	if (next < file->lines.length)
		note(output->notes,
		     "%s has no line %" PRIu32 ", so it is not the file that was compiled",
		     file->path, ARRAY_LAST(file->lines).number);
	if (style->top_lines)
		write_top_lines(out, annotation, file, style->top_lines);
	if (annotation->has_counts || file->has_gcov)
		write_summary(out, file);
}

struct error *annotation_write(struct output *output, const void *result)
{
	const struct annotation *annotation = result;
	struct printer *out = output->out;

	FOR_EACH (file, annotation->files) {
		if (file > annotation->files.items)
			print(out, "\n");
		print(output_new_page(output), "*** File ");
		print_printable(out, file->recorded_path);
		print(out, ":\n");
		annotated_file_write(output, annotation, file);
	}
	return NULL;
}
