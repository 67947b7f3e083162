/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/record_match.h"

#include "input/record_file.h"
#include "input/record_to_classic.h"
#include "load/advice.h"
#include "load/classic_match.h"
#include "load/identity.h"

static uint64_t *count_of(struct counter *counter, uint64_t key)
{
	return counter_count(counter, (struct counter_key){ .first = key });
}

void records_without_repeats(struct records *kept, const struct records *all, struct notes *notes)
{
	/* By profile id, the records that were found for a gmon.out; by process, its last state. */
	AUTO(counter) struct counter found = { 0 }, latest = { 0 };

	FOR_EACH (each, *all) {
		const struct record *record = *each;
		uint64_t *progress = count_of(&latest, record->processes.items->key);

		*count_of(&found, record->profile_id) += record->profile_path != NULL;
		if (!record->is_sum && record_progress(record) > *progress)
			*progress = record_progress(record);
	}
	FOR_EACH (each, *all) {
		struct record *record = *each;
		uint64_t *twins = count_of(&found, record->profile_id);

		if (!record->profile_path && *twins)
			--*twins;
		else if (record->is_sum || record_progress(record) ==
						   *count_of(&latest, record->processes.items->key))
			ARRAY_PUSH(*kept) = record;
		else
			note(notes,
			     "%s is left out: another of the records has a later state of its process",
			     record->path);
	}
}

/*
 * Returns the name under which the process has loaded the object, or NULL.  Libraries that differ
 * only in the names of local functions have one build id, so the object's own name is preferred.
 */
static const char *find_loaded_name(const struct process *process, const struct object *object)
{
	const char *found = NULL;

	FOR_EACH (mapping, process->mappings)
		if (mapping_likeness(mapping, object) == LIKENESS_SAME &&
		    (!found || !strcmp(lbasename(mapping->path), lbasename(object->path))))
			found = lbasename(mapping->path);
	return found;
}

/* Returns whether the process has the object. */
static bool match_mappings(struct process *process, const struct object *object)
{
	const char *name = find_loaded_name(process, object);

	FOR_EACH (mapping, process->mappings) {
		bool is_object = name && mapping_likeness(mapping, object) == LIKENESS_SAME &&
				 !strcmp(lbasename(mapping->path), name);

		mapping->module = is_object ? 0 : NO_MODULE;
	}
	return name;
}

/* Without build ids, the calls and samples must at least fit the code. */
static struct error *match_by_content(const struct symtab *symtab, struct process *process,
				      struct notes *notes)
{
	AUTO(classic_file) struct classic_file file = { 0 };

	process->mappings.items->module = 0;
	record_to_classic(&file, process, symtab->object);

	struct error *error = match_content(symtab, &file);

	if (!error)
		note(notes,
		     "%s has no build id, and is not the very file that wrote %s; if it was built again, the names below may be wrong",
		     symtab->object->path, file.path);
	return error;
}

/* No process of its run has the very file that was named. */
static struct error *check_stranger(const struct symtab *symtab, struct process *process,
				    struct notes *notes)
{
	const struct object *object = symtab->object;
	const struct record *record = process->record;
	const struct mapping *executable = process->mappings.items;

	if (record->address_size == object->target.address_size && !object->build_id_size &&
	    !executable->build_id_size)
		return match_by_content(symtab, process, notes);

	struct error *error = match_error(
		record->profile_path ? record->profile_path : record->path,
		text_format(
			"its build id is not that of %s, nor is any of its libraries' (it is from %s)",
			object->path, executable->path));

	/* The host of a library need not be built for profiling, nor what gmon-run has run. */
	return executable->has_calls && !process->is_launched ? explain_mismatch(object, error) :
								error;
}

static void force_match(struct process *process, const struct object *object)
{
	struct mapping *chosen = process->mappings.items;

	FOR_EACH (mapping, process->mappings)
		if (mapping_likeness(mapping, object) == LIKENESS_NAME)
			chosen = mapping;
	chosen->module = 0;
}

struct error *records_match(struct profile *profile, bool force, bool *is_doubtful,
			    struct notes *notes)
{
	const struct object *object = profile->symtab->object;
	/* By run: if the object is a library, only some of the processes may have loaded it. */
	AUTO(counter) struct counter matches = { 0 }, namesakes = { 0 };

	FOR_EACH_PROCESS (process, *profile) {
		*count_of(&matches, process->run_id) += match_mappings(process, object);
		*count_of(&namesakes, process->run_id) += process_likeness(process, object) >
							  LIKENESS_NONE;
	}
	FOR_EACH_PROCESS (process, *profile) {
		if (*count_of(&matches, process->run_id) || !process->mappings.length)
			continue;
		/* Of the programs of one run, only that with the object's name is in question. */
		if (*count_of(&namesakes, process->run_id) &&
		    process_likeness(process, object) == LIKENESS_NONE)
			continue;

		struct error *error = check_stranger(profile->symtab, process, notes);

		if (!error)
			continue;
		if (!force)
			return error;
		note_error(notes, error, "the names below may be wrong");
		error_free(error);
		force_match(process, object);
		*is_doubtful = true;
	}
	return NULL;
}
