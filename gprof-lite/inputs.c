/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "inputs.h"

#include <sys/stat.h>

#include "analysis/diagnose.h"
#include "analysis/match.h"
#include "analysis/rebase.h"
#include "input/load.h"

/* -i alone is for looking at files that may not belong to the executable. */
static bool only_describes(const struct options *options)
{
	return options->reports == REPORT_FILE_INFO && !options->trace_bits;
}

static struct error *read_symbols(struct inputs *inputs)
{
	const struct options *options = inputs->options;
	struct error *error = NULL;

	if (options->symbol_table) {
		error = nm_listing_read(&inputs->symbol_table, options->symbol_table, false);
		if (!error)
			error = nm_listing_replace_symbols(&inputs->symbol_table, &inputs->object);
	} else if (!only_describes(options)) {
		error = diagnose_stripped(&inputs->object);
		if (!error)
			diagnose_symbols(&inputs->object);
	}
	if (!error)
		symtab_init(&inputs->symtab, &inputs->object, options->symbol_rules);
	return error;
}

static struct error *check_profile(struct inputs *inputs, struct profile *profile)
{
	const struct options *options = inputs->options;
	const struct object *object = &inputs->object;

	if (options->has_load_address)
		rebase_to_given(object, profile, options->load_address);

	struct error *error = options->symbol_table ? match_build(object, profile) :
						      match_profile(&inputs->symtab, profile);

	if (error && !options->has_load_address && !options->symbol_table)
		error = rebase_if_unambiguous(&inputs->symtab, profile, error);
	if (error && !options->force)
		return diagnose_mismatch(object, error);
	if (error)
		note("%s: %s; the names below may be wrong", profile->path, error->cause);
	inputs->is_doubtful |= error || !profile->stamp.content_intact;
	error_free(error);
	diagnose_profile(object, profile);
	return NULL;
}

static struct error *add_profile(struct inputs *inputs, struct profile *profile, const char *path)
{
	struct error *error = diagnose_missing(&inputs->object, path);

	profile_clear(profile);
	if (!error)
		error = profile_load(profile, path, inputs->object.target,
				     inputs->options->profile_format);
	if (error)
		return error;
	ARRAY_PUSH(inputs->files) =
		(struct file_info){ path, profile->version, profile->histograms.length,
				    profile->arcs.length, profile->block_records };
	if (only_describes(inputs->options))
		return NULL;
	error = check_profile(inputs, profile);
	return error ? error : sum_add(&inputs->sum, profile);
}

static struct error *sum_profiles(struct inputs *inputs)
{
	AUTO(profile) struct profile profile = { 0 };

	sum_init(&inputs->sum, &inputs->symtab);
	FOR_EACH (path, inputs->options->profiles) {
		struct error *error = add_profile(inputs, &profile, *path);

		if (error)
			return error;
	}
	return NULL;
}

struct error *inputs_read(struct inputs *inputs, const struct options *options)
{
	struct error *error = object_open(&inputs->object, options->executable,
					  &options->debug_directories);

	inputs->options = options;
	if (!error)
		error = read_symbols(inputs);
	if (!error && options->file_map)
		error = nm_listing_read(&inputs->file_map, options->file_map, true);
	if (!error)
		error = sum_profiles(inputs);
	if (!error)
		sum_finish(&inputs->sum);
	return error;
}

void inputs_fini(struct inputs *inputs)
{
	free(inputs->files.items);
	sum_fini(&inputs->sum);
	symtab_fini(&inputs->symtab);
	object_fini(&inputs->object);
	nm_listing_fini(&inputs->symbol_table);
	nm_listing_fini(&inputs->file_map);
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
	FOR_EACH (profile, options->profiles)
		if (with_profiles && is_file(*profile, &file))
			return true;
	return is_file(options->executable, &file) || is_file(options->symbol_table, &file) ||
	       is_file(options->file_map, &file) || is_file(inputs->object.dwarf_path, &file);
}
