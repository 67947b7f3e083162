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

/* A set of the filter's patterns, with a bit for each: those that some names have matched. */
typedef unsigned long long gmon_matches;

/* Returns NULL, or what is wrong with the list. */
const char *gmon_name_filter_parse(struct gmon_name_filter *filter, const char *list);

/* Both are hook path.  A thing with several names is admitted by the union of their matches. */
gmon_matches gmon_name_filter_match(const struct gmon_name_filter *filter, const char *name);
bool gmon_name_filter_admits(const struct gmon_name_filter *filter, gmon_matches matches);

/* Prints a line, as printf would. */
typedef void gmon_name_filter_warning(const char *format, ...);

/* Matches as gmon_name_match does.  A doubtful match counts as a match, with a warning. */
gmon_matches gmon_name_filter_match_function(const struct gmon_name_filter *filter,
					     const char *symbol, gmon_name_filter_warning *warn);

/* For a pattern that has matched nothing: a clause of advice, if its spelling shows the cause. */
const char *gmon_name_filter_advice(const char *pattern, const char *otherwise);

/* Matches a module by its path, by its file's name, or by that name up to any dot. */
gmon_matches gmon_name_filter_match_module(const struct gmon_name_filter *filter, const char *path);

#endif
