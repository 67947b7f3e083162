/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the executable and every profile file, checks that they fit, and fills the model. */
#ifndef LOAD_LOAD_H
#define LOAD_LOAD_H

#include "input/gcov.h"
#include "load/classic_sum.h"
#include "load/discovery.h"
#include "load/file_info.h"
#include "load/libraries.h"
#include "load/program.h"
#include "symbols/nm.h"

/* The profile, and the owner of all that it points to. */
struct loaded {
	const struct load_settings *settings;
	struct notes *notes;
	struct profile profile;

	char *program_path;
	struct gone_program gone;
	struct object object;
	struct nm_listing symbol_table, file_map;
	struct line_counts gcov;
	struct libraries libraries;
	struct symtab symtab;

	struct discovery discovery;
	struct string_list paths; /* of the profile files, whether named or found */
	struct file_infos files;
	struct records records; /* with any repeats, which the profile leaves out */
	struct classic_sum without_records; /* of the classic files, until the profile takes it */
	/*
	 * All files as one gmon.out would have them, if the settings need that.  -s and -d show
	 * bins, rates and rounded addresses as they were recorded, which the model does not keep.
	 */
	struct classic_sum sum;
	bool is_doubtful; /* a file was forced, or is not as libgmon wrote it */
};

/* The result is all zero at first, and is the caller's to finish whatever happens. */
struct error *load(struct loaded *loaded, const struct load_settings *settings,
		   struct notes *notes);
void loaded_fini(struct loaded *loaded);

/* The steps of load, for tests that make up the object and the files.  The object is set first. */
void load_start(struct loaded *loaded, const struct load_settings *settings, struct notes *notes);
struct error *load_add_classic(struct loaded *loaded, const struct classic_file *file);
struct error *load_finish(struct loaded *loaded);

/* Whether the path leads to one of the files that were read. */
bool loaded_includes(const struct loaded *loaded, const char *path, bool with_profiles);

#endif
