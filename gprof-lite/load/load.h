/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads everything that the command line names, and sums the profiles. */
#ifndef LOAD_LOAD_H
#define LOAD_LOAD_H

#include "cli/options.h"
#include "input/gcov.h"
#include "load/discovery.h"
#include "load/file_info.h"
#include "symbols/nm.h"

struct inputs {
	const struct options *options;
	struct notes *notes;
	struct nm_listing symbol_table, file_map;
	struct line_counts gcov;
	struct object object;
	struct symtab symtab;
	struct catalog catalog;
	struct paths paths; /* of the profiles, named or found */
	struct runs runs;
	struct run_threads threads; /* those that are chosen */
	struct sum sum; /* of the profiles that have no record */
	struct sum classic_sum; /* of all, as gmon.out would have them; only for -s and -d */
	const char *first_without_record;
	struct file_infos files;
	bool is_doubtful; /* a profile was forced, or is not as libgmon wrote it */
};

/* The inputs are all zero, and are the caller's to finish whatever the result. */
struct error *inputs_read(struct inputs *inputs, const struct options *options,
			  struct notes *notes);

/* Applies the choice of threads, modules and time. */
struct error *inputs_select(struct inputs *inputs);
void inputs_fini(struct inputs *inputs);

/* Whether the path leads to one of the files that were read. */
bool inputs_include(const struct inputs *inputs, const char *path, bool with_profiles);

#endif
