/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/source/annotation.h"

#include "analysis/source/executions.h"
#include "base/file_time.h"
#include "input/source_search.h"

/* In the order in which a line shows them. */
enum mark_kind { MARK_GCOV, MARK_CALLS, MARK_BLOCK, MARK_REPEATED, MARK_TIME };

struct mark {
	const char *path;
	size_t file;
	uint32_t line;
	enum mark_kind kind;
	uint64_t address, count;
	double time_ns;
};

struct marks {
	struct mark *items;
	size_t length, capacity;
};

static void add_mark(struct marks *marks, const struct place *place, struct mark mark)
{
	mark.path = place->path;
	mark.line = place->line;
	if (place->path)
		ARRAY_PUSH(*marks) = mark;
}

/* Up to the next count, or to the end of the function if that is sooner. */
static void repeat_count(struct marks *marks, const struct locator *locator,
			 const struct execution *execution, uint64_t next_address)
{
	FOR_EACH_PLACE (place, locator, execution->address, next_address) {
		if (place.symbol != execution->place.symbol)
			return;
		add_mark(marks, &place,
			 (struct mark){ .kind = MARK_REPEATED,
					.address = place.low,
					.count = execution->count });
	}
}

static void collect_marks(struct marks *marks, const struct tally *tally,
			  struct listing_settings settings)
{
	AUTO(executions) struct executions all;

	executions_init(&all, tally, TOPIC_LISTING, settings.with_recursion);
	FOR_EACH (execution, all) {
		add_mark(marks, &execution->place,
			 (struct mark){
				 .kind = execution->is_block ? MARK_BLOCK : MARK_CALLS,
				 .address = execution->address,
				 .count = execution->count,
			 });
		if (settings.repeats_counts)
			repeat_count(marks, tally->locator, execution,
				     execution == &ARRAY_LAST(all) ? UINT64_MAX :
								     execution[1].address);
	}
	FOR_EACH (line, *settings.gcov)
		add_mark(marks, &(struct place){ .path = line->path, .line = line->line },
			 (struct mark){ .kind = MARK_GCOV, .count = line->count });
	FOR_EACH (part, tally->parts)
		if (part->self_ns > 0 &&
		    selection_keeps(tally->selection, TOPIC_LISTING, &part->place))
			add_mark(marks, &part->place,
				 (struct mark){ .kind = MARK_TIME,
						.address = part->place.low,
						.time_ns = part->self_ns });
}

static int by_path(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	return a->path == b->path ? 0 : strcmp(a->path, b->path);
}

static int by_line(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	ORDER_BY(a->file, b->file);
	ORDER_BY(a->line, b->line);
	ORDER_BY(a->kind, b->kind);
	ORDER_BY(a->address, b->address);
	return 0;
}

/* Units reach one header by different paths, and it is to be listed once. */
static void assign_files(struct listing *listing, struct marks *marks, const char *directories)
{
	AUTO(counter) struct counter index = { 0 };
	const char *recorded_path = NULL;
	size_t position = 0;

	ARRAY_SORT(*marks, by_path);
	FOR_EACH (mark, *marks) {
		if (mark->path != recorded_path) {
			AUTO(pointer) char *found = source_search(mark->path, directories);
			const char *path = found ? strings_keep(&listing->paths, found) : NULL;

			recorded_path = mark->path;
			position = counter_position(&index,
						    counter_key_of(path ? path : recorded_path));
			if (position == listing->files.length)
				ARRAY_PUSH(listing->files) = (struct listed_file){
					.recorded_path = recorded_path, .path = path
				};
		}
		mark->file = position;
		listing->files.items[position].has_gcov |= mark->kind == MARK_GCOV;
	}
}

static void add_to_line(struct listed_line *line, const struct mark *mark)
{
	line->time_ns += mark->time_ns;
	if (mark->kind == MARK_TIME || (mark->kind == MARK_REPEATED && line->counts.length))
		return;
	/* The instances of a template all start on one line. */
	if (mark->kind > MARK_CALLS || !line->counts.length)
		line->counts.length++;
	ARRAY_LAST(line->counts) += mark->count;
	line->total_count += mark->count;
}

static void fill_lines(struct listing *listing, struct marks *marks)
{
	ARRAY_SORT(*marks, by_line);
	listing->count_storage = XCNEWVEC(uint64_t, marks->length);
	for (size_t i = 0; i < marks->length; i++) {
		const struct mark *mark = &marks->items[i];
		struct listed_file *file = &listing->files.items[mark->file];

		if (file->has_gcov && mark->kind != MARK_GCOV && mark->kind != MARK_TIME)
			continue;
		if (!file->lines.length || ARRAY_LAST(file->lines).number != mark->line)
			ARRAY_PUSH(file->lines) = (struct listed_line){
				.number = mark->line, .counts.items = listing->count_storage + i
			};
		add_to_line(&ARRAY_LAST(file->lines), mark);
	}
}

static bool was_run(const struct listed_file *file)
{
	FOR_EACH (line, file->lines)
		if (line->total_count || line->time_ns > 0)
			return true;
	return false;
}

static bool can_be_listed(struct listing *listing, const struct listed_file *file,
			  struct notes *notes)
{
	const struct object *object = listing->tally->locator->source->newest;
	struct stat status;

	if (!file->path || stat(file->path, &status)) {
		ARRAY_PUSH(listing->missing) = file->recorded_path;
		return false;
	}
	if (is_clearly_later(modification_time(&status), object->modified))
		note(notes,
		     "%s is newer than %s; if it was edited, the figures may be on the wrong lines",
		     file->path, object->path);
	return true;
}

void listing_init(struct listing *listing, const struct tally *tally,
		  struct listing_settings settings, struct notes *notes)
{
	struct marks marks = { 0 };
	size_t kept = 0;

	*listing = (struct listing){ .tally = tally, .directories = settings.directories };
	collect_marks(&marks, tally, settings);
	assign_files(listing, &marks, settings.directories);
	fill_lines(listing, &marks);
	free(marks.items);
	FOR_EACH (file, listing->files)
		if ((settings.with_unused || file->has_gcov || was_run(file)) &&
		    can_be_listed(listing, file, notes))
			listing->files.items[kept++] = *file;
		else
			free(file->lines.items);
	listing->files.length = kept;
	if (!settings.is_quiet)
		FOR_EACH (path, listing->missing)
			note(notes,
			     "the source file %s cannot be found, and is not listed; name its directory with -I",
			     *path);
	FOR_EACH (file, listing->files)
		if (settings.gcov->was_read && !file->has_gcov && !settings.is_quiet)
			note(notes,
			     "--gcov has no counts for %s, so its listing and summary count functions, not lines",
			     file->path);
	if (settings.repeats_counts && !tally->sum->blocks.length)
		note(notes,
		     "the profile has no basic-block counts, so -x gives each line its function's calls, not its own executions");
}

void listing_fini(struct listing *listing)
{
	FOR_EACH (file, listing->files)
		free(file->lines.items);
	free(listing->files.items);
	free(listing->missing.items);
	free(listing->count_storage);
	strings_fini(&listing->paths);
}

static uint64_t *number_of_file(struct listing_finder *finder, const char *path)
{
	return counter_count(&finder->numbers, counter_key_of(strings_keep(&finder->paths, path)));
}

int64_t listing_find(struct listing_finder *finder, const char *recorded_path)
{
	const struct listing *listing = finder->listing;

	if (!recorded_path || !listing->files.length)
		return -1;
	if (!finder->numbers.length)
		FOR_EACH (file, listing->files)
			*number_of_file(finder,
					file->path) = (uint64_t)(file - listing->files.items) + 1;

	size_t known = finder->numbers.length;
	size_t position = counter_position(&finder->numbers, counter_key_of(recorded_path));

	if (position == known) {
		AUTO(pointer) char *found = source_search(recorded_path, listing->directories);
		uint64_t number = found ? *number_of_file(finder, found) : 0;

		finder->numbers.items[position].count = number;
	}
	return (int64_t)finder->numbers.items[position].count - 1;
}

void listing_finder_fini(struct listing_finder *finder)
{
	strings_fini(&finder->paths);
	counter_fini(&finder->numbers);
}
