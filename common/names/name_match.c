/* SPDX-License-Identifier: MIT */
#include "common/names/name_match.h"

#include <string.h>

#include "common/annotate.h"

/* The pattern is just after a [.  Returns what follows the ], or NULL if c is not in the set. */
GMON_HOOK_PATH static const char *past_set_with(const char *pattern, unsigned char c)
{
	bool is_negated = *pattern == '!' || *pattern == '^', is_listed = false;
	const unsigned char *at = (const unsigned char *)pattern + is_negated;

	do {
		if (!*at)
			return NULL;

		bool is_range = at[1] == '-' && at[2] && at[2] != ']';
		const unsigned char *last = is_range ? at + 2 : at;

		is_listed |= c >= *at && c <= *last;
		at = last + 1;
	} while (*at != ']');
	return is_listed != is_negated ? (const char *)at + 1 : NULL;
}

/* The rest of the pattern, or NULL if it does not start with c.  A [ also stands for itself. */
GMON_HOOK_PATH static const char *past_character(const char *pattern, char c)
{
	if (*pattern == '?' || *pattern == c)
		return pattern + 1;
	return *pattern == '[' ? past_set_with(pattern + 1, (unsigned char)c) : NULL;
}

/* fnmatch would not do, as it may call malloc. */
GMON_HOOK_PATH bool gmon_wildcards_fit(const char *pattern, const char *text)
{
	const char *after_star = NULL, *star_end = NULL;

	while (*text) {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_end = text;
			continue;
		}
		pattern = past_character(pattern, *text++);
		if (!pattern && !after_star)
			return false;
		if (!pattern) {
			pattern = after_star;
			text = ++star_end;
		}
	}
	while (*pattern == '*')
		pattern++;
	return !*pattern;
}

static bool fits_in_any_scope(const char *pattern, const char *name)
{
	while (!gmon_wildcards_fit(pattern, name)) {
		name = strstr(name, "::");
		if (!name)
			return false;
		name += strlen("::");
	}
	return true;
}

/* Whether the word can be in a name although the symbol has only a code for it, or nothing. */
static bool is_implied(const char *word, size_t length)
{
	static const char implied[] = "std allocator basic_string basic_istream basic_ostream "
				      "basic_iostream operator";

	return memmem(implied, sizeof(implied), word, length);
}

/* A symbol has each identifier of its name in full, so one that lacks a word cannot match. */
static bool has_words_of(const char *pattern, const char *symbol)
{
	while (*pattern && strncmp(pattern, "operator", strlen("operator")) != 0) {
		size_t length = strcspn(pattern, ":~*?[{");

		if (length && !is_implied(pattern, length) &&
		    !memmem(symbol, strlen(symbol), pattern, length))
			return false;
		if (*pattern == '[' || *pattern == '{')
			pattern += strcspn(pattern, "]}");
		else
			pattern += length;
		pattern += strspn(pattern, ":~*?]}");
	}
	return true;
}

enum gmon_name_match gmon_name_match(const char *pattern, const char *symbol,
				     const struct gmon_source_name *name)
{
	/* The start of a name proves a match only where the pattern lets anything follow. */
	size_t length = strlen(pattern);
	bool can_compare = !name->is_incomplete || (length && pattern[length - 1] == '*');

	if (gmon_wildcards_fit(pattern, symbol) ||
	    (can_compare && fits_in_any_scope(pattern, name->text)))
		return GMON_NAME_MATCHES;

	bool is_in_doubt = name->is_incomplete ||
			   (name->lacks_type && strstr(pattern, "operator "));

	return is_in_doubt && has_words_of(pattern, symbol) ? GMON_NAME_MAY_MATCH :
							      GMON_NAME_DIFFERS;
}

bool gmon_symbol_is_named(const char *pattern, const char *symbol)
{
	struct gmon_source_name name;

	gmon_source_name_of(&name, symbol);
	return gmon_name_match(pattern, symbol, &name) != GMON_NAME_DIFFERS;
}

bool gmon_pattern_is_only_a_name(const char *pattern, const char *symbol)
{
	return !strncmp(symbol, "_Z", 2) && *pattern != '*' && !strpbrk(pattern, "(<> ") &&
	       !strstr(pattern, "abi:");
}
