/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/discovery.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file_time.h"
#include "base/paths.h"
#include "input/private_runs.h"
#include "input/read.h"
#include "load/identity.h"

#define USUAL_PROFILE "gmon.out"

/* Records of the catalog, of which only the heads have been read. */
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
	enum likeness best = object ? LIKENESS_NONE : LIKENESS_SAME;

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

/* The search for the run that one operand stands for. */
struct search {
	struct discovery *discovery;
	const struct object *object; /* or NULL for any program */
	const char *directory; /* "" or with a slash at the end */
	struct catalog catalog;
	struct record_heads all, run; /* the first owns its array, and the second is a part of it */
	bool is_own; /* the run is of this very build */
};

static void search_fini(struct search *search)
{
	catalog_fini(&search->catalog);
	free(search->all.items);
}

static void search_in(struct search *search, const char *directory)
{
	catalog_add(&search->catalog, directory, search->discovery->notes);
}

static void choose(struct search *search)
{
	free(search->all.items);
	search->all = (struct record_heads){
		XNEWVEC(const struct record *, search->catalog.records.length), 0
	};
	FOR_EACH (head, search->catalog.records)
		if (!(*head)->is_sum)
			search->all.items[search->all.length++] = *head;
	ARRAY_SORT(search->all, by_run);
	search->run = choose_run(search->all, search->object, &search->is_own,
				 search->discovery->notes);
}

/* Which files were read matters if the user may have expected others. */
static void tell_of_run(const struct search *search, struct string_list paths, bool was_named)
{
	struct notes *notes = search->discovery->notes;
	const struct process *first = process_of(*search->run.items);
	bool has_rivals = search->all.length > search->run.length;
	/* The note on a process that has not finished names its record anyway. */
	bool is_plain = was_named || (paths.length > 1 ? first->is_launched && !has_rivals :
							 first->end != END_EXIT || !has_rivals);

	if (paths.length > 1)
		note_if(!is_plain, notes,
			"reading the newest run, summed over its %zu records: %s and %s%s",
			paths.length, paths.items[0], paths.items[1],
			paths.length > 2 ? " and others" : "");
	else if (strcmp(*paths.items, USUAL_PROFILE) != 0)
		note_if(!is_plain, notes, "reading the newest run, from %s", *paths.items);
	if (first->is_forked)
		note(notes,
		     "only forked children of that run are here: the record of its first process was replaced or moved; run the program again");
}

static void list_run(struct string_list *paths, const struct search *search,
		     const struct record *paired, const char *profile, bool was_named)
{
	struct record_heads run = search->run;
	size_t start = paths->length;

	for (size_t i = 0; i < run.length; i++) {
		bool is_paired = paired && run.items[i]->profile_id == paired->profile_id;

		/* Of several records of one process, the first has the latest state. */
		if (!i || process_of(run.items[i])->key != process_of(run.items[i - 1])->key)
			ARRAY_PUSH(*paths) = strings_keep(&search->discovery->paths,
							  is_paired ? profile : run.items[i]->path);
	}
	tell_of_run(search, (struct string_list){ paths->items + start, paths->length - start, 0 },
		    was_named);
}

/* Lists the chosen run, or else the directory's gmon.out.  Returns whether it was the run. */
static bool list_run_or_profile(struct string_list *paths, struct search *search, bool was_named)
{
	AUTO(pointer) char *profile = concat(search->directory, USUAL_PROFILE, NULL);
	struct stat status;
	bool has_profile = !stat(profile, &status);
	struct stamp stamp = has_profile && S_ISREG(status.st_mode) ? stamp_of_file(profile) :
								      (struct stamp){ 0 };
	const struct record *paired = catalog_find(&search->catalog, stamp.profile_id);
	bool may_be_own = !paired && (!stamp.present || !search->object ||
				      stamp.build_tag == stamp_build_tag(search->object));

	if (!search->run.length ||
	    (has_profile && (!search->is_own || (may_be_own && outdates(&status, search->run))))) {
		ARRAY_PUSH(*paths) = strings_keep(&search->discovery->paths, profile);
		return false;
	}
	list_run(paths, search, paired, profile, was_named);
	return true;
}

static bool is_running_in(const struct private_run *run, const char *program)
{
	AUTO(catalog) struct catalog catalog = { 0 };
	AUTO(notes) struct notes ignored = { 0 };

	catalog_add(&catalog, run->records, &ignored);
	FOR_EACH (head, catalog.records)
		if ((*head)->is_running && process_of(*head)->mappings.length &&
		    paths_are_one_file(process_of(*head)->mappings.items->path, program))
			return true;
	return false;
}

static void discover_here(struct search *search, struct string_list *paths)
{
	const char *live_directory = getenv("GMON_LIVE_DIR");
	AUTO(private_runs) struct private_runs runs;

	private_runs_init(&runs);
	search_in(search, "");
	catalog_add_usual_run(&search->catalog, search->discovery->notes);
	if (live_directory && *live_directory) {
		AUTO(pointer) char *directory = concat(live_directory, "/", NULL);

		search_in(search, directory);
	}
	FOR_EACH (run, runs)
		if (paths_are_one_file(run->start, ".") || private_run_writes_in(run, "."))
			search_in(search, run->records);
	choose(search);
	/* A server is often looked at from another directory than it was started in. */
	if (!search->is_own && search->object) {
		size_t known = search->catalog.records.length;

		FOR_EACH (run, runs)
			if (is_running_in(run, search->object->path))
				search_in(search, run->records);
		if (search->catalog.records.length > known)
			choose(search);
	}
	list_run_or_profile(paths, search, false);
}

static void search_directory(struct search *search)
{
	AUTO(private_runs) struct private_runs runs;

	private_runs_init(&runs);
	search_in(search, search->directory);
	FOR_EACH (run, runs)
		if (private_run_writes_in(run, search->directory))
			search_in(search, run->records);
}

static void tell_of_other_runs(const struct search *search)
{
	AUTO(counter) struct counter others = { 0 };

	FOR_EACH (head, search->all)
		if (process_of(*head)->run_id != process_of(*search->run.items)->run_id &&
		    lbasename((*head)->path) == (*head)->path + strlen(search->directory) &&
		    text_starts_with((*head)->path, search->directory))
			counter_add(&others,
				    (struct counter_key){ .first = process_of(*head)->run_id }, 1);
	if (others.length)
		note(search->discovery->notes,
		     "only the newest run in %s is read, and not the files of %zu more; to sum runs, name their files",
		     search->directory, others.length);
}

static struct error *discover_in_directory(struct search *search, struct string_list *paths)
{
	search_directory(search);
	choose(search);
	if (list_run_or_profile(paths, search, true))
		tell_of_other_runs(search);
	else if (access(ARRAY_LAST(*paths), F_OK))
		return error_advise(error_new(search->directory, "this directory has no run%s%s",
					      search->object ? " of " : "",
					      search->object ? search->object->path : ""),
				    "Name a profile, or a directory from gmon-run --out-dir.");
	return NULL;
}

static bool is_missing(const char *path)
{
	return strcmp(path, "-") != 0 && access(path, F_OK);
}

/* A profile that gmon-run has yet to write stands for its run so far. */
static void search_for_unwritten(struct search *search, const char *path)
{
	AUTO(private_runs) struct private_runs runs;

	private_runs_init(&runs);
	FOR_EACH (run, runs)
		if (private_run_writes(run, path))
			search_in(search, run->records);
}

static char *as_directory(const char *path)
{
	return concat(path, *lbasename(path) ? "/" : "", NULL);
}

static struct error *discover_operand(struct discovery *discovery, struct string_list *paths,
				      const char *operand, const struct object *object)
{
	AUTO(pointer) char *directory = as_directory(operand);
	AUTO(search) struct search search = { discovery, object, .directory = directory };

	if (strcmp(operand, "-") != 0 && path_is_directory(operand))
		return discover_in_directory(&search, paths);
	if (is_missing(operand)) {
		search_for_unwritten(&search, operand);
		choose(&search);
	}
	if (search.run.length)
		list_run(paths, &search, NULL, NULL, true);
	else
		ARRAY_PUSH(*paths) = operand;
	return NULL;
}

struct error *discover_profiles(struct discovery *discovery, struct string_list *paths,
				const struct string_list *operands, const struct object *object)
{
	AUTO(search) struct search search = { discovery, object, .directory = "" };
	struct error *error = NULL;

	if (!operands->length)
		discover_here(&search, paths);
	FOR_EACH (operand, *operands)
		if (!error)
			error = discover_operand(discovery, paths, *operand, object);
	return error;
}

bool discovery_knows(const char *operand)
{
	AUTO(notes) struct notes ignored = { 0 };
	AUTO(pointer) char *directory = as_directory(operand);
	AUTO(search)
	struct search search = { &(struct discovery){ .notes = &ignored }, .directory = directory };

	if (path_is_directory(operand))
		search_directory(&search);
	else if (is_missing(operand))
		search_for_unwritten(&search, operand);
	return search.catalog.records.length;
}

static bool has_id(const char *path, uint64_t profile_id, struct notes *notes)
{
	AUTO(record) struct record *head = NULL;

	if (path_is_regular(path))
		error_free(read_record_file(&head, path, RECORD_HEAD, notes));
	return head && head->profile_id == profile_id;
}

/* The profile may have been renamed, or written in another directory than its record. */
const char *discover_record_path(struct discovery *discovery, const char *path, uint64_t profile_id)
{
	AUTO(pointer) char *usual = record_path_of(path);
	AUTO(pointer) char *directory = text_directory_of(path);
	struct catalog *catalog = &discovery->catalog;

	if (!profile_id)
		return NULL;
	if (has_id(usual, profile_id, discovery->notes))
		return strings_keep(&discovery->paths, usual);
	catalog_add(catalog, directory, discovery->notes);
	if (!catalog_find(catalog, profile_id))
		catalog_add(catalog, "", discovery->notes);

	const struct record *head = catalog_find(catalog, profile_id);

	return head ? head->path : NULL;
}

struct record *discover_record(struct discovery *discovery, const struct classic_file *file)
{
	if (!file->stamp.content_intact || !strcmp(file->path, "-"))
		return NULL;

	struct notes *notes = discovery->notes;
	const char *path = discover_record_path(discovery, file->path, file->stamp.profile_id);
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

void discovery_fini(struct discovery *discovery)
{
	catalog_fini(&discovery->catalog);
	strings_fini(&discovery->paths);
}
