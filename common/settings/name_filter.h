/* SPDX-License-Identifier: MIT */
/* A setting's list of names, with *, ? and [...], where a leading - excludes. */
#ifndef GMON_SETTINGS_NAME_FILTER_H
#define GMON_SETTINGS_NAME_FILTER_H

#include <stdbool.h>
#include <stddef.h>

enum { GMON_MOST_NAME_PATTERNS = 64, GMON_NAME_FILTER_SIZE = 2048 };

/* All zero is an empty list, which admits everything. */
struct gmon_name_filter {
	char text[GMON_NAME_FILTER_SIZE]; /* the patterns, each with a NUL */
	struct {
		unsigned short start;
		bool excludes;
	} patterns[GMON_MOST_NAME_PATTERNS];
	unsigned count;
	bool has_inclusions;
};

/* What the names of one thing have matched so far, or any names at all: a bit for each pattern. */
typedef unsigned long long gmon_matches;

/* Returns NULL, or what is wrong with the list. */
const char *gmon_name_filter_parse(struct gmon_name_filter *choice, const char *list);

/* Hook path. */
gmon_matches gmon_name_filter_match(const struct gmon_name_filter *choice, const char *name);
bool gmon_name_filter_admits(const struct gmon_name_filter *choice, gmon_matches matches);

/* Prints a line, as printf would. */
typedef void gmon_name_filter_warning(const char *format, ...);

/* As in names/name_match.h.  Where the function only may match, it does, with a warning. */
gmon_matches gmon_name_filter_match_function(const struct gmon_name_filter *choice,
					     const char *symbol, gmon_name_filter_warning *warn);

/* For a pattern that has matched nothing: a clause, if its spelling shows the cause. */
const char *gmon_name_filter_advice(const char *pattern, const char *otherwise);

/* By its path, its file's name, or that up to the first dot. */
gmon_matches gmon_name_filter_match_module(const struct gmon_name_filter *choice, const char *path);

#endif
