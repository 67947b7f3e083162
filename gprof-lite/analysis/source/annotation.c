/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/source/annotation.h"

#include "analysis/graph/code_totals.h"
#include "analysis/source/executions.h"
#include "base/file_time.h"
#include "input/source_search.h"

/* In the order in which a line shows them. */
enum figure_kind { FIGURE_GCOV, FIGURE_CALLS, FIGURE_BLOCK, FIGURE_REPEATED, FIGURE_COST };

struct line_figure {
	const char *path;
	size_t file;
	uint32_t line;
	enum figure_kind kind;
	uint64_t address, count;
	double cost, total_cost;
	bool is_unknown;
};

struct line_figures {
	struct line_figure *items;
	size_t length, capacity;
};

static void add_figure(struct line_figures *figures, const struct location *location,
		       struct line_figure figure)
{
	figure.path = location->path;
	figure.line = location->line;
	if (location->path)
		ARRAY_PUSH(*figures) = figure;
}

/* Repeats a count on the lines up to the next count, or to the end of its function. */
static void repeat_count(struct line_figures *figures, const struct locator *locator,
			 const struct execution *execution, uint64_t next_address)
{
	FOR_EACH_LOCATION (location, locator, execution->address, next_address) {
		if (location.symbol != execution->location.symbol)
			return;
		add_figure(figures, &location,
			   (struct line_figure){ .kind = FIGURE_REPEATED,
						 .address = location.low,
						 .count = execution->count });
	}
}

static void collect_totals(struct line_figures *figures, const struct costs *costs)
{
	AUTO(code_totals) struct code_totals lines;

	code_totals_init(&lines, costs, true);
	FOR_EACH (line, lines.items) {
		struct location location = { .symbol = line->function,
					     .line = line->line,
					     .path = line->path };

		if (lines.has_totals && line->share_of_line > 0 &&
		    filter_keeps(costs->selection.filter, TOPIC_LISTING, &location))
			add_figure(figures, &location,
				   (struct line_figure){ .kind = FIGURE_COST,
							 .total_cost = line->share_of_line });
	}
}

static void collect_figures(struct line_figures *figures, const struct costs *costs,
			    struct annotation_settings settings)
{
	AUTO(executions) struct executions all;

	executions_init(&all, costs, TOPIC_LISTING, settings.with_recursion);
	FOR_EACH (execution, all) {
		add_figure(figures, &execution->location,
			   (struct line_figure){
				   .kind = execution->is_block ? FIGURE_BLOCK : FIGURE_CALLS,
				   .address = execution->address,
				   .count = execution->count,
			   });
		if (settings.repeats_counts)
			repeat_count(figures, &costs->selection.locator, execution,
				     execution == &ARRAY_LAST(all) ? UINT64_MAX :
								     execution[1].address);
	}
	FOR_EACH (line, *settings.gcov)
		add_figure(figures, &(struct location){ .path = line->path, .line = line->line },
			   (struct line_figure){ .kind = FIGURE_GCOV,
						 .count = line->count,
						 .is_unknown = line->is_negative });
	FOR_EACH (part, costs->parts)
		if (part->self > 0 &&
		    filter_keeps(costs->selection.filter, TOPIC_LISTING, &part->location))
			add_figure(figures, &part->location,
				   (struct line_figure){ .kind = FIGURE_COST,
							 .address = part->location.low,
							 .cost = part->self });
	if (settings.with_totals && costs->has_stacks)
		collect_totals(figures, costs);
}

static int by_path(const void *left, const void *right)
{
	const struct line_figure *a = left, *b = right;

	return a->path == b->path ? 0 : strcmp(a->path, b->path);
}

static int by_line(const void *left, const void *right)
{
	const struct line_figure *a = left, *b = right;

	ORDER_BY(a->file, b->file);
	ORDER_BY(a->line, b->line);
	ORDER_BY(a->kind, b->kind);
	ORDER_BY(a->address, b->address);
	return 0;
}

/* Source files reach one header by different paths, and it is to be listed once. */
static void assign_files(struct annotation *annotation, struct line_figures *figures,
			 const char *directories)
{
	AUTO(counter) struct counter index = { 0 };
	const char *recorded_path = NULL;
	size_t position = 0;

	ARRAY_SORT(*figures, by_path);
	FOR_EACH (figure, *figures) {
		if (figure->path != recorded_path) {
			AUTO(pointer) char *found = source_search(figure->path, directories);
			const char *path = found ? strings_keep(&annotation->paths, found) : NULL;

			recorded_path = figure->path;
			position = counter_position(&index,
						    counter_key_of(path ? path : recorded_path));
			if (position == annotation->files.length)
				ARRAY_PUSH(annotation->files) = (struct annotated_file){
					.recorded_path = recorded_path, .path = path
				};
		}
		figure->file = position;
		annotation->files.items[position].has_gcov |= figure->kind == FIGURE_GCOV;
	}
}

static void add_to_line(struct annotated_line *line, const struct line_figure *figure)
{
	line->cost += figure->cost;
	line->total_cost += figure->total_cost;
	if (figure->is_unknown) {
		line->has_unknown_count = true;
		line->counts.length = 0;
		line->total_count = 0;
	}
	if (line->has_unknown_count || figure->kind == FIGURE_COST ||
	    (figure->kind == FIGURE_REPEATED && line->counts.length))
		return;
	/* The instances of a template all start on one line. */
	if (figure->kind > FIGURE_CALLS || !line->counts.length)
		line->counts.length++;
	ARRAY_LAST(line->counts) += figure->count;
	line->total_count += figure->count;
}

static void fill_lines(struct annotation *annotation, struct line_figures *figures)
{
	ARRAY_SORT(*figures, by_line);
	annotation->count_storage = XCNEWVEC(uint64_t, figures->length);
	for (size_t i = 0; i < figures->length; i++) {
		const struct line_figure *figure = &figures->items[i];
		struct annotated_file *file = &annotation->files.items[figure->file];

		if (file->has_gcov && figure->kind != FIGURE_GCOV && figure->kind != FIGURE_COST)
			continue;
		if (!file->lines.length || ARRAY_LAST(file->lines).number != figure->line)
			ARRAY_PUSH(file->lines) = (struct annotated_line){
				.number = figure->line,
				.counts.items = annotation->count_storage + i
			};
		add_to_line(&ARRAY_LAST(file->lines), figure);
	}
}

static bool was_run(const struct annotated_file *file)
{
	FOR_EACH (line, file->lines)
		if (line->total_count || line->cost > 0 || line->total_cost > 0)
			return true;
	return false;
}

static bool can_be_listed(struct annotation *annotation, struct annotated_file *file,
			  const struct costs *costs, struct notes *notes)
{
	const struct object *object = costs->selection.locator.source->newest;
	AUTO(pointer)
	char *fetched = file->path ? NULL : source_fetch(file->recorded_path, costs->symtab, notes);
	struct stat status;

	/* That is known by the build id, so its time does not matter. */
	if (fetched) {
		file->path = strings_keep(&annotation->paths, fetched);
		return true;
	}
	if (!file->path || stat(file->path, &status)) {
		ARRAY_PUSH(annotation->missing) = file->recorded_path;
		return false;
	}
	if (is_clearly_later(modification_time(&status), object->modified))
		note(notes,
		     "%s is newer than %s; if it was edited, the figures may be on the wrong lines",
		     file->path, object->path);
	return true;
}

static void note_unknown_counts(const struct annotation *annotation, struct notes *notes)
{
	const char *first_path = NULL;
	size_t count = 0;

	FOR_EACH (file, annotation->files)
		FOR_EACH (line, file->lines)
			if (line->has_unknown_count && !count++)
				first_path = file->recorded_path;
	if (count)
		note(notes,
		     "gcov has a negative count for %zu line%s, marked ?????, the first in %s; threads have raced for its counters, so other counts may be wrong too; build with -fprofile-update=atomic",
		     count, count == 1 ? "" : "s", first_path);
}

void annotation_init(struct annotation *annotation, const struct costs *costs,
		     struct annotation_settings settings, struct notes *notes)
{
	struct line_figures figures = { 0 };
	size_t kept = 0;

	*annotation = (struct annotation){ .measure = &costs->sampling->measure,
					   .has_counts = costs->has_counts,
					   .total = costs->sampled - costs->in_mcount,
					   .directories = settings.directories };
	collect_figures(&figures, costs, settings);
	assign_files(annotation, &figures, settings.directories);
	fill_lines(annotation, &figures);
	free(figures.items);
	FOR_EACH (file, annotation->files)
		if ((settings.with_unused || file->has_gcov || was_run(file)) &&
		    can_be_listed(annotation, file, costs, notes))
			annotation->files.items[kept++] = *file;
		else
			free(file->lines.items);
	annotation->files.length = kept;
	if (!settings.is_quiet)
		FOR_EACH (path, annotation->missing)
			note(notes,
			     "the source file %s cannot be found, and is not listed; name its directory with -I",
			     *path);
	FOR_EACH (file, annotation->files)
		if (settings.gcov->was_read && !file->has_gcov && !settings.is_quiet)
			note(notes,
			     "--gcov has no counts for %s, so its listing and summary count functions, not lines",
			     file->path);
	note_unknown_counts(annotation, notes);
	if (settings.gcov->was_read && !costs->has_counts)
		note(notes, "the counts of --gcov are those of the whole run");
	if (settings.repeats_counts && !costs->profile->blocks.length)
		note(notes,
		     "the profile has no basic-block counts, so -x gives each line its function's calls, not its own executions");
}

void annotation_fini(struct annotation *annotation)
{
	FOR_EACH (file, annotation->files)
		free(file->lines.items);
	free(annotation->files.items);
	free(annotation->missing.items);
	free(annotation->count_storage);
	strings_fini(&annotation->paths);
}

static uint64_t *number_of_file(struct file_finder *finder, const char *path)
{
	return counter_count(&finder->numbers, counter_key_of(strings_keep(&finder->paths, path)));
}

int32_t file_finder_find(struct file_finder *finder, const char *recorded_path)
{
	const struct annotation *annotation = finder->annotation;

	if (!recorded_path || !annotation || !annotation->files.length)
		return -1;
	if (!finder->numbers.length)
		FOR_EACH (file, annotation->files) {
			uint64_t number = (uint64_t)(file - annotation->files.items) + 1;

			*number_of_file(finder, file->path) = number;
			*counter_count(&finder->numbers,
				       counter_key_of(file->recorded_path)) = number;
		}

	size_t known = finder->numbers.length;
	size_t position = counter_position(&finder->numbers, counter_key_of(recorded_path));

	if (position == known) {
		AUTO(pointer) char *found = source_search(recorded_path, annotation->directories);
		uint64_t number = found ? *number_of_file(finder, found) : 0;

		finder->numbers.items[position].count = number;
	}
	return (int32_t)finder->numbers.items[position].count - 1;
}

void file_finder_fini(struct file_finder *finder)
{
	strings_fini(&finder->paths);
	counter_fini(&finder->numbers);
}
