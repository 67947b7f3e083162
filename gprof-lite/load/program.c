/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/program.h"

#include <stdio.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/sniff.h"
#include "common/run_files.h"
#include "input/read.h"
#include "load/identity.h"
#include "load/kept_names.h"
#include "symbols/object_open.h"

char *program_by_name(const char *name)
{
	const char *list = getenv("PATH");
	AUTO(pointer) char *directories = xstrdup(list ? list : "/bin:/usr/bin");

	if (strchr(name, '/') || (!access(name, F_OK) && !path_is_directory(name)))
		return xstrdup(name);
	for (char *rest = directories; rest;) {
		const char *directory = text_take_field(&rest, ':');
		char *path = concat(*directory ? directory : ".", "/", name, NULL);

		if (path_is_regular(path) && !access(path, X_OK))
			return path;
		free(path);
	}
	return xstrdup(name);
}

static void records_fini(struct records *records)
{
	FOR_EACH (record, *records)
		record_free(*record);
	free(records->items);
}

/* Adds as much of the profile's record as names its programs, if it has one. */
static struct error *add_record(struct records *records, const char *profile,
				struct discovery *discovery)
{
	struct record *record = NULL;

	if (!path_is_regular(profile))
		return NULL;

	const char *path = file_type_of(profile)->kind == FILE_RECORD ?
				   profile :
				   discover_record_path(discovery, profile,
							stamp_of_file(profile).profile_id);
	struct error *error =
		path ? read_record_file(&record, path, RECORD_HEAD, discovery->notes) : NULL;

	if (record && (record->is_sum || record->damage)) {
		record_free(record);
		record = NULL;
		error = read_record_file(&record, path, RECORD_WHOLE, discovery->notes);
	}
	if (record)
		ARRAY_PUSH(*records) = record;
	return error;
}

struct program {
	const struct process *process; /* the first that ran it */
	double cpu_ns;
	bool is_preferred;
	size_t position;
};

struct programs {
	struct program *items;
	size_t length, capacity;
};

static void programs_fini(struct programs *programs)
{
	free(programs->items);
}

static int by_rank(const void *left, const void *right)
{
	const struct program *a = left, *b = right;

	ORDER_BY(b->is_preferred, a->is_preferred);
	ORDER_BY(b->cpu_ns, a->cpu_ns);
	ORDER_BY(a->position, b->position);
	return 0;
}

static void rank_programs(struct programs *programs, const struct records *records,
			  const char *preferred)
{
	AUTO(strings) struct strings paths = { 0 };
	AUTO(counter) struct counter positions = { 0 };

	FOR_EACH (record, *records)
		FOR_EACH (process, (*record)->processes) {
			if (!process->mappings.length)
				continue;

			const char *path = strings_keep(&paths, process->mappings.items->path);
			size_t position = counter_position(&positions, counter_key_of(path));

			if (position >= programs->length)
				ARRAY_PUSH(*programs) = (struct program){
					process, 0,
					preferred && !strcmp(lbasename(path), lbasename(preferred)),
					position
				};
			programs->items[position].cpu_ns += (double)process->cpu_ns;
		}
	ARRAY_SORT(*programs, by_rank);
}

static bool is_same_build(const char *path, const struct mapping *mapping,
			  const struct load_settings *settings)
{
	AUTO(object) struct object object = { 0 };
	struct error *error = object_open(&object, path, &settings->debug_directories);

	error_free(error);
	return !error && mapping_likeness(mapping, &object) == LIKENESS_SAME;
}

/* Returns the file that ran if there is one, else another of its name, else NULL. */
static char *find_file(const struct process *process, const struct load_settings *settings)
{
	const struct mapping *mapping = process->mappings.items;
	const char *name = lbasename(mapping->path), *chosen = NULL;
	AUTO(pointer) char *directory = text_directory_of(process->record->path);
	AUTO(pointer) char *beside_record = concat(directory, name, NULL);
	AUTO(pointer) char *kept = concat(directory, GMON_KEPT_BINARIES "/", name, NULL);
	AUTO(pointer)
	char *in_root = settings->sysroot ? concat(settings->sysroot, "/", mapping->path, NULL) :
					    NULL;
	const char *places[] = { in_root, mapping->path, beside_record, kept, name };

	/* Opening a file is slow, so that is done only if there is a choice. */
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (!places[i] || !path_is_regular(places[i]) ||
		    (chosen && paths_are_one_file(chosen, places[i])))
			continue;
		if (!chosen || (!is_same_build(chosen, mapping, settings) &&
				is_same_build(places[i], mapping, settings)))
			chosen = places[i];
	}
	if (!chosen)
		return NULL;
	/* Reports and notes show the path, so the short one is better. */
	return xstrdup(paths_are_one_file(chosen, name) ? name : chosen);
}

static struct error *lacks_record(const char *profile, const struct load_settings *settings)
{
	if (!settings->profiles.length && access(profile, F_OK))
		return error_advise(
			error_new(NULL, "there is no a.out, and no run in this directory"),
			"Name the program or its profile, or make one with gmon-run ./prog.");
	return error_advise(error_new(profile,
				      "only a record names the program, and this profile has none"),
			    EXECUTABLE_FIRST);
}

static bool stand_in(struct object *object, const struct process *process, struct notes *notes)
{
	const struct record *record = process->record;
	const struct mapping *mapping = process->mappings.items;

	if (object_fetch(object, mapping->path, mapping->build_id, mapping->build_id_size, notes))
		return true;
	if (!mapping->names.length)
		return false;
	*object = kept_names_as_object(
		mapping, &mapping->names,
		(struct target){ .address_size = record->address_size == 4 ? 4 : 8,
				 .big_endian = record->big_endian });
	note(notes,
	     "%s is missing, so only the names of its functions are known, not its lines or tail calls; if there is a copy, name it before the profile",
	     mapping->path);
	return true;
}

/* So far only the head of the process's record may have been read. */
static bool replace_gone(struct gone_program *gone, const struct process *head, struct notes *notes)
{
	AUTO(notes) struct notes repeated = { 0 };

	error_free(read_record_file(&gone->record, head->record->path, RECORD_WHOLE, &repeated));
	if (gone->record)
		FOR_EACH (process, gone->record->processes)
			if (process->key == head->key && process->mappings.length &&
			    stand_in(gone->object, process, notes))
				return true;
	record_free(gone->record);
	gone->record = NULL;
	return false;
}

struct error *program_of_profiles(char **path, struct gone_program *gone,
				  const struct string_list *profiles,
				  const struct load_settings *settings, struct discovery *discovery)
{
	AUTO(records) struct records records = { 0 };
	AUTO(programs) struct programs programs = { 0 };

	FOR_EACH (profile, *profiles) {
		struct error *error = add_record(&records, *profile, discovery);

		if (error)
			return error;
	}
	rank_programs(&programs, &records, settings->preferred_program);
	if (!programs.length)
		return lacks_record(*profiles->items, settings);
	FOR_EACH (program, programs)
		if ((*path = find_file(program->process, settings)))
			return NULL;

	const struct process *first = programs.items->process;

	if (replace_gone(gone, first, discovery->notes)) {
		*path = xstrdup(gone->object->path);
		return NULL;
	}
	return error_advise(error_new(first->record->path, "its program, %s, is no longer there",
				      first->mappings.items->path),
			    "Name a copy of the program before the profile, or put one beside it.");
}

bool profiles_are_of_script(const struct string_list *profiles, const char *script,
			    struct discovery *discovery)
{
	AUTO(records) struct records records = { 0 };
	char interpreter[256] = "";
	FILE *file = fopen(script, "r");
	bool has_interpreter = file && fscanf(file, "#!%255s", interpreter) == 1;

	if (file)
		fclose(file);
	FOR_EACH (profile, *profiles)
		error_free(add_record(&records, *profile, discovery));
	FOR_EACH (record, records)
		FOR_EACH (process, (*record)->processes)
			if (has_interpreter && process->is_launched && process->mappings.length &&
			    paths_are_one_file(process->mappings.items->path, interpreter))
				return true;
	return false;
}
