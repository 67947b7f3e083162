/* SPDX-License-Identifier: MIT */
/* Whether a user's pattern names a function.  The runtime, gmon-run and the reader all ask here. */
#ifndef GMON_NAMES_NAME_MATCH_H
#define GMON_NAMES_NAME_MATCH_H

#include <stdbool.h>

#include "common/names/source_name.h"

/* With *, ? and [...].  Hook path. */
bool gmon_wildcards_fit(const char *pattern, const char *text);

enum gmon_name_match {
	GMON_NAME_DIFFERS,
	GMON_NAME_MAY_MATCH, /* Part of the name is unknown, and the symbol has the pattern's words.
			      */
	GMON_NAME_MATCHES,
};

/* By the symbol, or by its source name with any number of its scopes. */
enum gmon_name_match gmon_name_match(const char *pattern, const char *symbol,
				     const struct gmon_source_name *name);

/* The same for one pattern, where a function that may match does. */
bool gmon_symbol_is_named(const char *pattern, const char *symbol);

/*
 * Whether the pattern's wildcards stay inside the function's name.  Otherwise std::* would name
 * every template that returns a string, since a demangled name starts with that.
 */
bool gmon_pattern_is_only_a_name(const char *pattern, const char *symbol);

#endif
