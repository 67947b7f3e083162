/* SPDX-License-Identifier: MIT */
#include "trace/choice.h"

#include <limits.h>
#include <string.h>

#include "annotate.h"
#include "names/source_name.h"

static void add_pattern(struct gmon_choice *choice, char *pattern, char *end)
{
	while (pattern < end && *pattern == ' ')
		pattern++;
	while (end > pattern && end[-1] == ' ')
		end--;
	*end = '\0';
	if (!*pattern)
		return;

	bool excludes = *pattern == '-';

	choice->patterns[choice->count].start = (unsigned short)(pattern + excludes - choice->text);
	choice->patterns[choice->count++].excludes = excludes;
	choice->has_inclusions |= !excludes;
}

const char *gmon_choice_parse(struct gmon_choice *choice, const char *list)
{
	size_t length = strlen(list);

	if (length >= sizeof(choice->text))
		return "the list is over 2047 bytes long; use * to shorten it";
	if (strchr(list, '('))
		return "give names without parameters, with commas between them";
	memcpy(choice->text, list, length + 1);
	for (char *pattern = choice->text, *end; pattern < choice->text + length;
	     pattern = end + 1) {
		if (choice->count == GMON_MOST_CHOICES)
			return "the list has over 64 names; use * to shorten it";
		end = strchrnul(pattern, ',');
		add_pattern(choice, pattern, end);
	}
	return NULL;
}

/* Not fnmatch, which may call malloc. */
GMON_HOOK_PATH static bool fits(const char *pattern, const char *name)
{
	const char *after_star = NULL, *star_end = NULL;

	while (*name) {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_end = name;
		} else if (*pattern == '?' || *pattern == *name) {
			pattern++;
			name++;
		} else if (after_star) {
			pattern = after_star;
			name = ++star_end;
		} else {
			return false;
		}
	}
	while (*pattern == '*')
		pattern++;
	return !*pattern;
}

GMON_HOOK_PATH gmon_matches gmon_choice_match(const struct gmon_choice *choice, const char *name)
{
	gmon_matches matches = 0;

	for (unsigned i = 0; i < choice->count; i++)
		matches |= (gmon_matches)fits(choice->text + choice->patterns[i].start, name) << i;
	return matches;
}

GMON_HOOK_PATH bool gmon_choice_admits(const struct gmon_choice *choice, gmon_matches matches)
{
	for (unsigned i = 0; i < choice->count; i++)
		if ((matches >> i & 1) && choice->patterns[i].excludes)
			return false;
	return matches || !choice->has_inclusions;
}

gmon_matches gmon_choice_match_function(const struct gmon_choice *choice, const char *symbol)
{
	char name[GMON_SOURCE_NAME_SIZE];
	gmon_matches matches = gmon_choice_match(choice, symbol);

	gmon_source_name(name, symbol);
	for (const char *scope = name; *scope;) {
		const char *colons = strstr(scope, "::");

		matches |= gmon_choice_match(choice, scope);
		scope = colons ? colons + 2 : "";
	}
	return matches;
}

gmon_matches gmon_choice_match_module(const struct gmon_choice *choice, const char *path)
{
	const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
	gmon_matches matches = gmon_choice_match(choice, path) | gmon_choice_match(choice, file);
	char stem[NAME_MAX + 1];

	for (size_t length = 0; file[length] && length < NAME_MAX; length++) {
		stem[length] = '\0';
		if (file[length] == '.')
			matches |= gmon_choice_match(choice, stem);
		stem[length] = file[length];
	}
	return matches;
}
