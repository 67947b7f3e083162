/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/discovery.h"

#include <sys/stat.h>

#include "base/file_time.h"
#include "input/read.h"
#include "load/identity.h"

#define USUAL_PROFILE "gmon.out"

/* Records of the catalog, of which only the first process chunk has been read. */
struct record_heads {
	const struct record **items;
	size_t length;
};

static const struct process *process_of(const struct record *head)
{
	return head->processes.items;
}

/* The newest run first, and in it the oldest process. */
static int by_run(const void *left, const void *right)
{
	const struct record *const *a = left, *const *b = right;

	ORDER_BY(process_of(*b)->run_start_ns, process_of(*a)->run_start_ns);
	ORDER_BY(process_of(*a)->run_id, process_of(*b)->run_id);
	ORDER_BY(process_of(*a)->start_ns, process_of(*b)->start_ns);
	ORDER_BY(process_of(*a)->key, process_of(*b)->key);
	ORDER_BY(record_progress(*b), record_progress(*a));
	return strcmp((*a)->path, (*b)->path);
}

static enum likeness judge_run(struct record_heads run, const struct object *object,
			       struct notes *notes)
{
	enum likeness best = LIKENESS_NONE;

	for (size_t i = 0; i < run.length && best < LIKENESS_POSSIBLE; i++) {
		AUTO(record) struct record *whole = NULL;

		error_free(read_record_file(&whole, run.items[i]->path, RECORD_WHOLE, notes));

		/*
		 * A record that cannot be read counts as a candidate, so that the user hears why.
		 */
		enum likeness likeness = whole ? process_likeness(whole->processes.items, object) :
						 LIKENESS_NAME;

		if (likeness > best)
			best = likeness;
	}
	return best;
}

/* Returns the newest run of the object, or else the newest of another build of it. */
static struct record_heads choose_run(struct record_heads all, const struct object *object,
				      bool *is_own, struct notes *notes)
{
	struct record_heads fallback = { 0 }, run = { all.items, 0 };

	for (; run.items < all.items + all.length; run.items += run.length) {
		for (run.length = 1;
		     run.items + run.length < all.items + all.length &&
		     process_of(run.items[run.length])->run_id == process_of(*run.items)->run_id;)
			run.length++;

		enum likeness likeness = judge_run(run, object, notes);

		*is_own = likeness >= LIKENESS_POSSIBLE;
		if (*is_own)
			return run;
		if (likeness == LIKENESS_NAME && !fallback.length)
			fallback = run;
	}
	return fallback;
}

/* Whether the gmon.out is newer than the run.  Without a record, only its file's time can tell. */
static bool outdates(const struct stat *profile, struct record_heads run)
{
	FOR_EACH (head, run)
		if ((*head)->is_running || (*head)->modified > modification_time(profile))
			return false;
	return true;
}

static void list_run(struct string_list *paths, struct record_heads run,
		     const struct record *paired, struct notes *notes)
{
	for (size_t i = 0; i < run.length; i++)
		/* Of several records of one process, the first has the latest state. */
		if (!i || process_of(run.items[i])->key != process_of(run.items[i - 1])->key)
			ARRAY_PUSH(*paths) = paired && run.items[i]->profile_id ==
								     paired->profile_id ?
						     USUAL_PROFILE :
						     run.items[i]->path;
	if (paths->length > 1)
		note(notes, "reading the newest run, summed over its %zu processes: %s and %s%s",
		     paths->length, paths->items[0], paths->items[1],
		     paths->length > 2 ? " and others" : "");
	else if (strcmp(*paths->items, USUAL_PROFILE) != 0)
		note(notes, "reading the newest run, from %s", *paths->items);
	if (process_of(*run.items)->is_forked)
		note(notes,
		     "only forked children of that run are here: the record of its first process was replaced or moved; run the program again");
}

void discover_run(struct string_list *paths, struct catalog *catalog, const struct object *object,
		  struct notes *notes)
{
	const char *live_directory = getenv("GMON_LIVE_DIR");

	catalog_add(catalog, "", notes);
	if (live_directory && *live_directory) {
		AUTO(pointer) char *directory = concat(live_directory, "/", NULL);

		catalog_add(catalog, directory, notes);
	}

	AUTO(pointer)
	const struct record **room = XNEWVEC(const struct record *, catalog->records.length);
	struct record_heads all = { room, 0 };
	struct stat status;
	bool is_own = false, has_profile = !stat(USUAL_PROFILE, &status);

	FOR_EACH (head, catalog->records)
		if (!(*head)->is_sum)
			all.items[all.length++] = *head;
	ARRAY_SORT(all, by_run);

	struct record_heads run = choose_run(all, object, &is_own, notes);
	struct stamp stamp = has_profile && S_ISREG(status.st_mode) ? stamp_of_file(USUAL_PROFILE) :
								      (struct stamp){ 0 };
	const struct record *paired = catalog_find(catalog, stamp.profile_id);
	bool may_be_own = !paired && (!stamp.present || stamp.build_tag == stamp_build_tag(object));

	if (!run.length || (has_profile && (!is_own || (may_be_own && outdates(&status, run)))))
		ARRAY_PUSH(*paths) = USUAL_PROFILE;
	else
		list_run(paths, run, paired, notes);
}

static bool has_id(const char *path, uint64_t profile_id, struct notes *notes)
{
	AUTO(record) struct record *head = NULL;
	struct stat status;

	if (!stat(path, &status) && S_ISREG(status.st_mode))
		error_free(read_record_file(&head, path, RECORD_FIRST_PROCESS_CHUNK, notes));
	return head && head->profile_id == profile_id;
}

/* The profile may have been renamed, or written in another directory than its record. */
static const char *search(struct catalog *catalog, const struct classic_file *file,
			  struct notes *notes)
{
	AUTO(pointer) char *directory = text_directory_of(file->path);

	catalog_add(catalog, directory, notes);
	if (!catalog_find(catalog, file->stamp.profile_id))
		catalog_add(catalog, "", notes);

	const struct record *head = catalog_find(catalog, file->stamp.profile_id);

	return head ? head->path : NULL;
}

struct record *discover_record(struct catalog *catalog, const struct classic_file *file,
			       struct notes *notes)
{
	if (!file->stamp.content_intact || !file->stamp.profile_id || !strcmp(file->path, "-"))
		return NULL;

	AUTO(pointer) char *usual = record_path_of(file->path);
	const char *path = has_id(usual, file->stamp.profile_id, notes) ?
				   usual :
				   search(catalog, file, notes);
	struct record *whole = NULL;
	struct error *error = path ? read_record_file(&whole, path, RECORD_WHOLE, notes) : NULL;

	if (whole && !whole->damage && whole->profile_id == file->stamp.profile_id) {
		whole->profile_path = file->path;
		return whole;
	}
	if (error || (whole && whole->damage))
		note_error(notes, error ? error : whole->damage, "its profile is read without it");
	error_free(error);
	record_free(whole);
	return NULL;
}
