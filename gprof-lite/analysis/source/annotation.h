/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The counts and times of source lines, file by file. */
#ifndef ANALYSIS_SOURCE_ANNOTATION_H
#define ANALYSIS_SOURCE_ANNOTATION_H

#include "base/notes.h"
#include "input/gcov.h"
#include "query/costs.h"

struct annotated_line {
	uint32_t number;
	double cost, total_cost; /* the latter with all that the line calls; 0 if it is not known */
	/* One for the functions that start here, and one for each basic block. */
	struct {
		uint64_t *items;
		size_t length;
	} counts;
	uint64_t total_count;
	bool has_unknown_count; /* gcov's is negative, so it has no counts */
};

struct annotated_file {
	const char *recorded_path;
	const char *path; /* where it was found, or NULL */
	bool has_gcov; /* whose counts take the place of the profile's */
	ARRAY(struct annotated_line) lines; /* those with a count or a time, in order */
};

struct annotation_settings {
	const char *directories; /* as for source_search */
	const struct line_counts *gcov;
	bool with_recursion, with_unused, with_totals;
	bool is_quiet; /* about files that are missing, or lack counts */
	bool repeats_counts; /* on the later lines of their blocks */
};

struct annotation {
	const struct measure *measure;
	bool has_counts; /* if not, only the files with counts from gcov have any */
	double total; /* of the whole profile */
	ARRAY(struct annotated_file) files; /* by path */
	ARRAY(const char *) missing; /* the recorded paths of those that were not found */
	const char *directories;
	struct strings paths;
	uint64_t *count_storage;
};

/* The costs must be by line.  Adds notes on files that are missing, or newer than the program. */
void annotation_init(struct annotation *annotation, const struct costs *costs,
		     struct annotation_settings settings, struct notes *notes);
void annotation_fini(struct annotation *annotation);

/* Remembers which file each recorded path leads to.  All but the annotation is zero at first. */
struct file_finder {
	const struct annotation *annotation;
	struct strings paths; /* at which the annotation's files were found */
	struct counter numbers; /* from 1, by one of those or by recorded path */
};

/* The file's position in the annotation, or -1.  The path may be NULL. */
int32_t file_finder_find(struct file_finder *finder, const char *recorded_path);
void file_finder_fini(struct file_finder *finder);

#endif
