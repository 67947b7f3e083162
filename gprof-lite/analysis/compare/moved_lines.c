/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/moved_lines.h"

#include "base/file_time.h"
#include "base/text_file.h"

/* A source file where its build has recorded it.  A search could only find the other build's. */
struct source_text {
	struct stat status;
	ARRAY(uint64_t) hashes; /* of its lines; none if it cannot be read */
};

struct texts {
	struct source_text *items;
	size_t length, capacity;
	struct counter index; /* by path */
};

static void texts_fini(struct texts *texts)
{
	FOR_EACH (text, *texts)
		free(text->hashes.items);
	free(texts->items);
	counter_fini(&texts->index);
}

/* Blanks do not count, as an edit often indents lines anew. */
static uint64_t hash_line(char *line)
{
	size_t length = 0;

	for (const char *next = line; *next; next++)
		if (*next != ' ' && *next != '\t')
			line[length++] = *next;
	return hash_bytes(line, length);
}

static struct source_text read_text(const char *path)
{
	struct source_text text = { 0 };
	AUTO(text_file) struct text_file file = { 0 };

	if (stat(path, &text.status) || !S_ISREG(text.status.st_mode))
		return text;

	struct error *error = text_file_open(&file, path);

	for (char *line; !error && (line = text_file_line(&file));)
		ARRAY_PUSH(text.hashes) = hash_line(line);
	error_free(error);
	return text;
}

/* Returns NULL unless the text can be the one that the function was built from. */
static const struct source_text *find_text(struct texts *texts,
					   const struct function_in_file *function)
{
	size_t position = counter_position(&texts->index, counter_key_of(function->path));

	if (position == texts->length)
		ARRAY_PUSH(*texts) = read_text(function->path);

	const struct source_text *text = &texts->items[position];

	return function->lines.items[0].number &&
			       ARRAY_LAST(function->lines).number <= text->hashes.length &&
			       modification_time(&text->status) <= function->built ?
		       text :
		       NULL;
}

/* One file cannot be both versions, and a copy of the old program may be younger than the edit. */
static void use_texts(struct texts texts[SIDES], struct function_in_file *functions[SIDES])
{
	const char *old_path = functions[OLD]->path, *new_path = functions[NEW]->path;

	if (!old_path || !new_path || !strcmp(old_path, new_path))
		return;

	const struct source_text *found[SIDES] = { find_text(&texts[OLD], functions[OLD]),
						   find_text(&texts[NEW], functions[NEW]) };

	if (!found[OLD] || !found[NEW] ||
	    (found[OLD]->status.st_dev == found[NEW]->status.st_dev &&
	     found[OLD]->status.st_ino == found[NEW]->status.st_ino))
		return;
	for (enum side side = OLD; side < SIDES; side++)
		FOR_EACH (line, functions[side]->lines)
			*line = (struct code_line){
				line->number, .meaning = found[side]->hashes.items[line->number - 1]
			};
}

static struct line_span lines_of(const struct function_in_file *function)
{
	return (struct line_span){ function->lines.items, function->lines.length };
}

void moved_lines_want(struct moved_lines *lines, const char *function)
{
	counter_position(&lines->wanted,
			 (struct counter_key){ .first = function_identity(function) });
}

void moved_lines_follow(struct moved_lines *lines, const struct compared sides[SIDES],
			struct inlined_names *inlined)
{
	struct texts texts[SIDES] = { 0 };

	for (enum side side = OLD; side < SIDES; side++)
		function_lines_read(&lines->functions[side],
				    &sides[side].graph->costs->selection.locator, &lines->wanted,
				    inlined);
	FOR_EACH (old, lines->functions[OLD]) {
		struct function_in_file *new = function_lines_find(&lines->functions[NEW],
								   old->key);

		if (!new)
			continue;
		use_texts(texts, (struct function_in_file *[]){ old, new });
		lines_align(lines_of(old), lines_of(new),
			    old->is_defined_here && new->is_defined_here);
	}
	for (enum side side = OLD; side < SIDES; side++)
		texts_fini(&texts[side]);
}

uint32_t moved_lines_find(struct moved_lines *lines, enum side side, const char *function,
			  struct source_place place)
{
	const struct function_in_file *found = function_lines_find(
		&lines->functions[side], function_lines_key(function, place.path));

	if (!found)
		return 0;

	const struct code_line *items = found->lines.items;
	size_t low = 0, high = found->lines.length;

	BISECT(low, high, middle, items[middle].number < place.line);
	return low < found->lines.length && items[low].number == place.line && items[low].partner ?
		       items[low].partner->number :
		       0;
}

void moved_lines_fini(struct moved_lines *lines)
{
	counter_fini(&lines->wanted);
	for (enum side side = OLD; side < SIDES; side++)
		function_lines_fini(&lines->functions[side]);
}
