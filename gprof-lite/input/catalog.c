/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/catalog.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/sniff.h"
#include "common/format/record.h"
#include "common/run_files.h"
#include "input/read.h"

static int has_suffix(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return dot && !strcmp(dot, GMON_RECORD_SUFFIX);
}

static int by_version(const struct dirent **a, const struct dirent **b)
{
	return strverscmp((*a)->d_name, (*b)->d_name);
}

/* The position of the record with that id, plus 1; or 0. */
static uint64_t *position_of(struct catalog *catalog, uint64_t profile_id)
{
	return counter_count(&catalog->positions, (struct counter_key){ .first = profile_id });
}

static void add_file(struct catalog *catalog, const char *path, struct notes *notes)
{
	struct record *head = NULL;
	struct stat status;

	/* Other programs use the suffix too, and opening a pipe would wait. */
	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    (file_type_of(path)->kind != FILE_RECORD &&
	     !text_starts_with(lbasename(path), "gmon-")))
		return;

	struct error *error = read_record_file(&head, path, RECORD_HEAD, notes);

	if (error) {
		note_error(notes, error, "it is passed over");
		error_free(error);
		return;
	}
	ARRAY_PUSH(catalog->records) = head;
	*position_of(catalog, head->profile_id) = catalog->records.length;
}

void catalog_add(struct catalog *catalog, const char *directory, struct notes *notes)
{
	struct counter_key key = counter_key_of(strings_keep(&catalog->names, directory));
	struct dirent **entries = NULL;

	if (!counter_is_new(&catalog->directories, key))
		return;

	int count = scandir(*directory ? directory : ".", &entries, has_suffix, by_version);

	for (int i = 0; i < count; i++) {
		AUTO(pointer) char *path = concat(directory, entries[i]->d_name, NULL);

		add_file(catalog, path, notes);
		free(entries[i]);
	}
	free(entries);
}

void catalog_add_usual_run(struct catalog *catalog, struct notes *notes)
{
	catalog_add(catalog, GMON_USUAL_RUN_DIRECTORY "/", notes);
}

const struct record *catalog_find(struct catalog *catalog, uint64_t profile_id)
{
	uint64_t position = profile_id ? *position_of(catalog, profile_id) : 0;

	return position ? catalog->records.items[position - 1] : NULL;
}

void catalog_fini(struct catalog *catalog)
{
	FOR_EACH (record, catalog->records)
		record_free(*record);
	free(catalog->records.items);
	strings_fini(&catalog->names);
	counter_fini(&catalog->directories);
	counter_fini(&catalog->positions);
}
