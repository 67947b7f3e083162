/* SPDX-License-Identifier: MIT */
/* Whether a user's pattern names a function.  The runtime, gmon-run and the reader all ask here. */
#ifndef GMON_NAMES_NAME_MATCH_H
#define GMON_NAMES_NAME_MATCH_H

#include <stdbool.h>

#include "common/names/source_name.h"

/* Matches a text against a pattern with *, ? and [...].  Hook path. */
bool gmon_wildcards_fit(const char *pattern, const char *text);

enum gmon_name_match {
	GMON_NAME_DIFFERS,
	GMON_NAME_MAY_MATCH, /* the name is partly unknown, but the symbol has the words */
	GMON_NAME_MATCHES,
};

/* A pattern may match the symbol, or its source name with any number of its scopes. */
enum gmon_name_match gmon_name_match(const char *pattern, const char *symbol,
				     const struct gmon_source_name *name);

/* As gmon_name_match, but it works out the source name, and takes a doubtful match for one. */
bool gmon_symbol_is_named(const char *pattern, const char *symbol);

/*
 * Whether the pattern's wildcards stay inside the function's name.  Otherwise std::* would name
 * every template that returns a string, since a demangled name starts with that.
 */
bool gmon_pattern_is_only_a_name(const char *pattern, const char *symbol);

#endif
