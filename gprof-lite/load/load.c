/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/load.h"

#include <sys/stat.h>

#include "diagnostics/diagnose.h"
#include "input/read.h"
#include "input/record_to_classic.h"
#include "load/classic_match.h"
#include "load/rebase.h"

/* -i alone is for looking at files that may not belong to the executable. */
static bool only_describes(const struct options *options)
{
	return options->reports == REPORT_FILE_INFO && !options->style.debug_bits;
}

static bool needs_classic_sum(const struct options *options)
{
	return (options->reports & REPORT_SUM) || options->style.debug_bits;
}

static struct error *read_symbols(struct inputs *inputs)
{
	const struct options *options = inputs->options;
	struct error *error = NULL;

	if (options->symbol_table) {
		error = nm_listing_read(&inputs->symbol_table, options->symbol_table, false);
		if (!error)
			error = nm_listing_replace_symbols(&inputs->symbol_table, &inputs->object);
	}
	if (!error)
		symtab_init(&inputs->symtab, &inputs->object, options->symbol_rules, inputs->notes);
	return error;
}

/* Takes the result of reading the profiles.  A mere host of libraries needs no names. */
static struct error *check_symbols(const struct inputs *inputs, struct error *error)
{
	const struct options *options = inputs->options;
	bool is_host = !error && !inputs->sum.profile_count &&
		       !inputs->symtab.modules.items->has_calls;

	if (options->symbol_table || only_describes(options) || is_host)
		return error;
	if (runs_were_launched(&inputs->runs)) {
		if (!inputs->sum.only_starts_others)
			diagnose_symbols(&inputs->object, inputs->notes);
		return error;
	}

	struct error *stripped = diagnose_stripped(&inputs->object);

	if (!stripped) {
		diagnose_symbols(&inputs->object, inputs->notes);
		return error;
	}
	error_free(error);
	return stripped;
}

static struct error *check_profile(struct inputs *inputs, struct profile *profile)
{
	const struct options *options = inputs->options;
	const struct object *object = &inputs->object;

	if (options->has_load_address)
		rebase_to_given(object, profile, options->load_address, inputs->notes);

	struct error *error = options->symbol_table ? match_build(object, profile) :
						      match_profile(&inputs->symtab, profile);

	if (error && options->has_load_address && !options->force)
		error = rebase_undo_if_better(&inputs->symtab, profile, options->load_address,
					      error, inputs->notes);
	if (error && !options->has_load_address && !options->symbol_table)
		error = rebase_if_unambiguous(&inputs->symtab, profile, error, inputs->notes);
	if (error && !options->force)
		return diagnose_mismatch(object, error);
	if (error)
		note(inputs->notes, "%s: %s; the names below may be wrong", profile->path,
		     error->cause);
	inputs->is_doubtful |= error || !profile->stamp.content_intact;
	error_free(error);
	diagnose_profile(object, profile, inputs->notes);
	return NULL;
}

static struct error *add_classic(struct inputs *inputs, struct profile *profile)
{
	struct error *error = check_profile(inputs, profile);

	if (!inputs->first_without_record && profile->stamp.content_intact)
		inputs->first_without_record = profile->path;
	if (!error && needs_classic_sum(inputs->options))
		error = sum_add(&inputs->classic_sum, profile);
	return error ? error : sum_add(&inputs->sum, profile);
}

static struct error *add_file(struct inputs *inputs, struct profile *profile, const char *path)
{
	struct recording *recording = NULL;
	struct error *error = diagnose_missing(&inputs->object, path);

	profile_clear(profile);
	if (!error)
		error = profile_load(profile, &recording, path, inputs->object.target,
				     inputs->options->profile_format, inputs->notes);
	if (error)
		return error;
	ARRAY_PUSH(inputs->files) = (struct file_info){ path,
							profile->version,
							profile->histograms.length,
							profile->arcs.length,
							profile->block_records,
							recording };
	if (!recording && !only_describes(inputs->options)) {
		recording = discover_record(&inputs->catalog, profile, inputs->notes);
		if (!recording)
			return add_classic(inputs, profile);
		recording->profile_path = path;
	}
	if (recording)
		ARRAY_PUSH(inputs->runs.recordings) = recording;
	return NULL;
}

static struct error *add_classic_views(struct inputs *inputs)
{
	AUTO(profile) struct profile view = { 0 };

	FOR_EACH_PROCESS (process, inputs->runs) {
		profile_clear(&view);
		view.path = (*recording_)->path;
		classic_view(&view, process, &inputs->object);

		struct error *error = sum_add(&inputs->classic_sum, &view);

		if (error)
			return error;
	}
	return NULL;
}

static struct error *add_runs(struct inputs *inputs)
{
	const struct options *options = inputs->options;
	struct library_search search = { options->sysroot, &options->debug_directories,
					 options->symbol_rules, options->force };
	struct error *error = runs_resolve(&inputs->runs, &inputs->symtab, &search,
					   &inputs->is_doubtful, inputs->notes);

	if (!error)
		error = runs_add_totals(&inputs->runs, &inputs->sum);
	if (error)
		return error;
	uncounted_init(&inputs->sum.uncounted, &inputs->symtab);
	FOR_EACH_PROCESS (process, inputs->runs)
		uncounted_add(&inputs->sum.uncounted, process);
	return needs_classic_sum(options) ? add_classic_views(inputs) : NULL;
}

static struct error *read_profiles(struct inputs *inputs)
{
	AUTO(profile) struct profile profile = { 0 };

	FOR_EACH (path, inputs->options->profiles)
		ARRAY_PUSH(inputs->paths) = *path;
	if (!inputs->paths.length)
		discover_run(&inputs->paths, &inputs->catalog, &inputs->object, inputs->notes);
	sum_init(&inputs->sum, &inputs->symtab);
	sum_init(&inputs->classic_sum, &inputs->symtab);
	FOR_EACH (path, inputs->paths) {
		struct error *error = add_file(inputs, &profile, *path);

		if (error)
			return error;
	}
	sum_finish(&inputs->sum);
	return only_describes(inputs->options) ? NULL : add_runs(inputs);
}

struct error *inputs_select(struct inputs *inputs)
{
	const struct options *options = inputs->options;

	if (options_select(options, BY_TIME))
		runs_keep_samples(&inputs->runs, options->limits.since_ns,
				  options->limits.until_ns);

	struct error *error = choose_threads(&inputs->threads, &inputs->runs, &options->threads,
					     inputs->notes);

	return error ? error :
		       choose_modules(&inputs->symtab, &options->included_modules,
				      &options->excluded_modules, inputs->notes);
}

static struct error *check_directory(const char *path, const char *option)
{
	struct stat status;

	if (!path || (!stat(path, &status) && S_ISDIR(status.st_mode)))
		return NULL;
	return error_advise(error_new(path, "there is no such directory"),
			    "Give %s one that exists.", option);
}

struct error *inputs_read(struct inputs *inputs, const struct options *options, struct notes *notes)
{
	struct error *error = check_directory(options->sysroot, "--sysroot");

	inputs->options = options;
	inputs->notes = notes;
	FOR_EACH (directory, options->debug_directories)
		if (!error)
			error = check_directory(*directory, "--debug-dir");
	if (!error)
		error = object_open(&inputs->object, options->executable,
				    &options->debug_directories);
	if (!error)
		error = read_symbols(inputs);
	FOR_EACH (path, options->gcov_files)
		if (!error)
			error = line_counts_read(&inputs->gcov, *path);
	if (!error && options->file_map)
		error = nm_listing_read(&inputs->file_map, options->file_map, true);
	if (!error)
		error = check_symbols(inputs, read_profiles(inputs));
	if (error)
		return error;
	sum_finish(&inputs->classic_sum);
	return NULL;
}

void inputs_fini(struct inputs *inputs)
{
	free(inputs->files.items);
	free(inputs->paths.items);
	free(inputs->threads.items);
	sum_fini(&inputs->sum);
	sum_fini(&inputs->classic_sum);
	symtab_fini(&inputs->symtab);
	runs_fini(&inputs->runs);
	catalog_fini(&inputs->catalog);
	object_fini(&inputs->object);
	nm_listing_fini(&inputs->symbol_table);
	nm_listing_fini(&inputs->file_map);
	line_counts_fini(&inputs->gcov);
}

static bool is_file(const char *path, const struct stat *file)
{
	struct stat status;

	return path && !stat(path, &status) && status.st_dev == file->st_dev &&
	       status.st_ino == file->st_ino;
}

bool inputs_include(const struct inputs *inputs, const char *path, bool with_profiles)
{
	const struct options *options = inputs->options;
	struct stat file;

	if (stat(path, &file) || !S_ISREG(file.st_mode))
		return false;
	FOR_EACH (profile, inputs->paths)
		if (with_profiles && is_file(*profile, &file))
			return true;
	FOR_EACH (recording, inputs->runs.recordings)
		if (with_profiles && is_file((*recording)->path, &file))
			return true;
	FOR_EACH (counts, options->gcov_files)
		if (is_file(*counts, &file))
			return true;
	FOR_EACH (module, inputs->symtab.modules)
		if (is_file(module->path, &file))
			return true;
	return is_file(options->symbol_table, &file) || is_file(options->file_map, &file) ||
	       is_file(inputs->object.dwarf_path, &file);
}
