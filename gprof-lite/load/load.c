/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/load.h"

#include <sys/stat.h>

#include "base/paths.h"
#include "base/sniff.h"
#include "input/read.h"
#include "input/record_to_classic.h"
#include "load/advice.h"
#include "load/classic_check.h"
#include "load/endings.h"
#include "load/ifunc_names.h"
#include "load/record_match.h"
#include "load/records.h"
#include "symbols/object_open.h"

static struct error *check_directory(const char *path, const char *option)
{
	if (!path || path_is_directory(path))
		return NULL;
	return error_advise(error_new(path, "there is no such directory"),
			    "Give %s one that exists.", option);
}

/* A script has no code of its own, so it stands for what gmon-run has run through it. */
static bool find_run_of_script(struct loaded *loaded, const struct load_settings *settings)
{
	const char *path = loaded->program_path;

	if (!path_is_regular(path) || file_type_of(path)->kind != FILE_SCRIPT)
		return false;

	struct error *error = discover_profiles(&loaded->discovery, &loaded->paths,
						&settings->profiles, NULL);

	error_free(error);
	if (error || !profiles_are_of_script(&loaded->paths, path, &loaded->discovery))
		return false;
	note_if(!settings->profiles.length, loaded->discovery.notes,
		"%s is a script, so this is the newest run, which has its interpreter", path);
	return true;
}

/* If it takes the profiles to find the program, they are listed here. */
static struct error *find_program(struct loaded *loaded, const struct load_settings *settings)
{
	struct error *error = NULL;

	if (settings->executable) {
		loaded->program_path = program_by_name(settings->executable);
		if (!find_run_of_script(loaded, settings))
			return NULL;
		free(loaded->program_path);
		loaded->program_path = NULL;
	} else {
		error = discover_profiles(&loaded->discovery, &loaded->paths, &settings->profiles,
					  NULL);
	}
	if (!error)
		error = program_of_profiles(&loaded->program_path, &loaded->gone, &loaded->paths,
					    settings, &loaded->discovery);
	if (!error)
		remark(loaded->discovery.notes, "the program is %s", loaded->program_path);
	return error;
}

static struct error *open_executable(struct loaded *loaded, const struct load_settings *settings)
{
	struct error *error = check_directory(settings->sysroot, "--sysroot");

	FOR_EACH (directory, settings->debug_directories)
		if (!error)
			error = check_directory(*directory, "--debug-dir");
	if (!error)
		error = find_program(loaded, settings);
	if (!error && !loaded->gone.record)
		error = object_open(&loaded->object, loaded->program_path,
				    &settings->debug_directories);
	if (error || !settings->symbol_table)
		return error;
	error = nm_listing_read(&loaded->symbol_table, settings->symbol_table, false);
	return error ? error : nm_listing_replace_symbols(&loaded->symbol_table, &loaded->object);
}

void load_start(struct loaded *loaded, const struct load_settings *settings, struct notes *notes)
{
	loaded->settings = settings;
	loaded->notes = notes;
	symtab_init(&loaded->symtab, &loaded->object, settings->symbol_rules, notes);
	loaded->libraries = (struct libraries){ &loaded->symtab, settings, .notes = notes };
	profile_init(&loaded->profile, &loaded->symtab);
	classic_sum_init(&loaded->without_records, &loaded->symtab);
	classic_sum_init(&loaded->sum, &loaded->symtab);
}

struct error *load_add_classic(struct loaded *loaded, const struct classic_file *file)
{
	struct profile *profile = &loaded->profile;
	struct error *error = loaded->settings->needs_sum ? classic_sum_add(&loaded->sum, file) :
							    NULL;

	if (!error)
		error = classic_sum_add(&loaded->without_records, file);
	if (error)
		return error;
	if (!profile->first_without_record && file->stamp.content_intact)
		profile->first_without_record = file->path;
	profile->lacks_callers = file->format == CLASSIC_MON &&
				 (profile->lacks_callers || !profile->classic_files);
	profile->has_foreign |= !file->stamp.present;
	profile->classic_files++;
	return NULL;
}

/* A gmon.out whose record is found is not used, since the record has all that it has and more. */
static struct error *add_file(struct loaded *loaded, struct classic_file *file, const char *path)
{
	const struct load_settings *settings = loaded->settings;
	struct record *record = NULL;
	struct error *error = explain_missing_profile(&loaded->object, path);

	classic_file_clear(file);
	if (!error)
		error = read_any_profile(file, &record, path, loaded->object.target,
					 settings->format, loaded->notes);
	if (error)
		return error;
	ARRAY_PUSH(loaded->files) = (struct file_info){
		path,
		file->version,
		file->histograms.length,
		file->arcs.length,
		file->block_records,
		record,
	};
	if (!record && !settings->only_describes)
		record = discover_record(&loaded->discovery, file);
	if (record)
		ARRAY_PUSH(loaded->records) = record;
	if (record || settings->only_describes)
		return NULL;
	error = classic_check(&loaded->symtab, file, settings, &loaded->is_doubtful, loaded->notes);
	return error ? error : load_add_classic(loaded, file);
}

static struct error *add_files(struct loaded *loaded)
{
	AUTO(classic_file) struct classic_file file = { 0 };
	struct error *error = NULL;

	if (!loaded->paths.length)
		error = discover_profiles(&loaded->discovery, &loaded->paths,
					  &loaded->settings->profiles, &loaded->object);
	for (size_t i = 0; i < loaded->paths.length && !error; i++)
		error = add_file(loaded, &file, loaded->paths.items[i]);
	return error;
}

static struct error *add_records_to_sum(struct loaded *loaded)
{
	AUTO(classic_file) struct classic_file file = { 0 };

	FOR_EACH_PROCESS (process, loaded->profile) {
		classic_file_clear(&file);
		record_to_classic(&file, process, &loaded->object);

		struct error *error = classic_sum_add(&loaded->sum, &file);

		if (error)
			return error;
	}
	classic_sum_finish(&loaded->sum);
	return NULL;
}

struct error *load_finish(struct loaded *loaded)
{
	const struct load_settings *settings = loaded->settings;
	struct profile *profile = &loaded->profile;

	if (settings->only_describes) {
		FOR_EACH (record, loaded->records)
			ARRAY_PUSH(profile->records) = *record;
		endings_complete(profile);
		return NULL;
	}
	classic_sum_finish(&loaded->without_records);
	classic_sum_move_to(profile, &loaded->without_records);
	records_without_repeats(&profile->records, &loaded->records, loaded->notes);

	struct error *error = records_match(profile, settings->force, &loaded->is_doubtful,
					    loaded->notes);

	if (error)
		return error;
	libraries_add_all(&loaded->libraries, &profile->records);
	FOR_EACH_PROCESS (process, *profile)
		if (!error)
			error = classic_sum_check_process(&loaded->without_records, process);
	if (!error && settings->needs_sum)
		error = add_records_to_sum(loaded);
	if (error)
		return error;
	records_add_to_profile(profile, settings->needs_sum);
	endings_complete(profile);
	ifunc_names_assign(&loaded->symtab, profile, &loaded->libraries.strings);
	return NULL;
}

/*
 * Takes the result of reading the profiles, and returns the final one.  If the executable is
 * stripped, that is the better explanation of any failure.
 */
static struct error *check_symbols(const struct loaded *loaded, struct error *error)
{
	const struct profile *profile = &loaded->profile;
	/* A program that only hosts profiled libraries needs no names. */
	bool is_host = !error && !profile->classic_files &&
		       !loaded->symtab.modules.items->has_calls;
	bool is_launched = false;

	if (loaded->settings->symbol_table || loaded->settings->only_describes || is_host)
		return error;
	FOR_EACH (record, loaded->records)
		FOR_EACH (process, (*record)->processes)
			is_launched |= process->is_launched;

	struct error *stripped = is_launched ? NULL : explain_stripped(&loaded->object);

	if (stripped) {
		error_free(error);
		return stripped;
	}
	if (!profile->only_starts_others)
		note_missing_symbols(&loaded->object, loaded->notes);
	return error;
}

struct error *load(struct loaded *loaded, const struct load_settings *settings, struct notes *notes)
{
	loaded->discovery.notes = notes;
	loaded->gone.object = &loaded->object;

	struct error *error = open_executable(loaded, settings);

	if (error)
		return error;
	if (!settings->symbol_table && !settings->only_describes)
		object_ask_for_debug_file(&loaded->object, loaded->object.path, notes);
	load_start(loaded, settings, notes);
	FOR_EACH (path, settings->gcov_files)
		if (!error)
			error = line_counts_read(&loaded->gcov, *path);
	if (!error && settings->file_map)
		error = nm_listing_read(&loaded->file_map, settings->file_map, true);
	if (error)
		return error;
	error = add_files(loaded);
	if (!error)
		error = load_finish(loaded);
	return check_symbols(loaded, error);
}

void loaded_fini(struct loaded *loaded)
{
	profile_fini(&loaded->profile);
	classic_sum_fini(&loaded->without_records);
	classic_sum_fini(&loaded->sum);
	FOR_EACH (record, loaded->records)
		record_free(*record);
	free(loaded->records.items);
	free(loaded->files.items);
	free(loaded->paths.items);
	discovery_fini(&loaded->discovery);
	symtab_fini(&loaded->symtab);
	libraries_fini(&loaded->libraries);
	object_fini(&loaded->object);
	free(loaded->program_path);
	record_free(loaded->gone.record);
	nm_listing_fini(&loaded->symbol_table);
	nm_listing_fini(&loaded->file_map);
	line_counts_fini(&loaded->gcov);
}

static bool is_file(const char *path, const struct stat *file)
{
	struct stat status;

	return path && !stat(path, &status) && status.st_dev == file->st_dev &&
	       status.st_ino == file->st_ino;
}

bool loaded_includes(const struct loaded *loaded, const char *path, bool with_profiles)
{
	const struct load_settings *settings = loaded->settings;
	struct stat file;

	if (stat(path, &file) || !S_ISREG(file.st_mode))
		return false;
	FOR_EACH (profile, loaded->paths)
		if (with_profiles && is_file(*profile, &file))
			return true;
	FOR_EACH (record, loaded->records)
		if (with_profiles && is_file((*record)->path, &file))
			return true;
	FOR_EACH (counts, settings->gcov_files)
		if (is_file(*counts, &file))
			return true;
	FOR_EACH (module, loaded->symtab.modules)
		if (is_file(module->path, &file))
			return true;
	return is_file(settings->symbol_table, &file) || is_file(settings->file_map, &file) ||
	       is_file(loaded->object.dwarf_path, &file);
}
