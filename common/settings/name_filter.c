/* SPDX-License-Identifier: MIT */
#include "common/settings/name_filter.h"

#include <limits.h>
#include <string.h>

#include "common/annotate.h"
#include "common/names/name_match.h"

static void add_pattern(struct gmon_name_filter *filter, char *pattern, char *end)
{
	while (pattern < end && *pattern == ' ')
		pattern++;
	while (end > pattern && end[-1] == ' ')
		end--;
	*end = '\0';
	if (!*pattern)
		return;

	bool excludes = *pattern == '-';

	filter->patterns[filter->count].start = (unsigned short)(pattern + excludes - filter->text);
	filter->patterns[filter->count++].excludes = excludes;
	filter->has_inclusions |= !excludes;
}

static bool has_parameters(const char *list)
{
	for (; *list; list++) {
		if (!strncmp(list, "operator()", strlen("operator()")))
			list += strlen("operator(");
		else if (*list == '(')
			return true;
	}
	return false;
}

const char *gmon_name_filter_parse(struct gmon_name_filter *filter, const char *list)
{
	size_t length = strlen(list);

	if (length >= sizeof(filter->text))
		return "the list is over 2047 bytes long; use * to shorten it";
	if (has_parameters(list))
		return "give names without parameters, with commas between them";
	memcpy(filter->text, list, length + 1);
	for (char *pattern = filter->text, *end; pattern < filter->text + length;
	     pattern = end + 1) {
		if (filter->count == GMON_MOST_NAME_PATTERNS)
			return "the list has over 64 names; use * to shorten it";
		end = strchrnul(pattern, ',');
		add_pattern(filter, pattern, end);
	}
	return NULL;
}

GMON_HOOK_PATH gmon_matches gmon_name_filter_match(const struct gmon_name_filter *filter,
						   const char *name)
{
	gmon_matches matches = 0;

	for (unsigned i = 0; i < filter->count; i++)
		if (gmon_wildcards_fit(filter->text + filter->patterns[i].start, name))
			matches |= (gmon_matches)1 << i;
	return matches;
}

GMON_HOOK_PATH bool gmon_name_filter_admits(const struct gmon_name_filter *filter,
					    gmon_matches matches)
{
	for (unsigned i = 0; i < filter->count; i++)
		if ((matches >> i & 1) && filter->patterns[i].excludes)
			return false;
	return matches || !filter->has_inclusions;
}

gmon_matches gmon_name_filter_match_function(const struct gmon_name_filter *filter,
					     const char *symbol, gmon_name_filter_warning *warn)
{
	struct gmon_source_name name;
	gmon_matches matches = 0;

	if (!filter->count)
		return 0;
	gmon_source_name_of(&name, symbol);
	for (unsigned i = 0; i < filter->count; i++) {
		const char *pattern = filter->text + filter->patterns[i].start;
		enum gmon_name_match match = gmon_name_match(pattern, symbol, &name);

		if (match == GMON_NAME_MAY_MATCH)
			warn("'%s' is taken to name a function whose symbol has its words but cannot be read in full; to be exact, give the symbol: %s",
			     pattern, symbol);
		if (match != GMON_NAME_DIFFERS)
			matches |= (gmon_matches)1 << i;
	}
	return matches;
}

const char *gmon_name_filter_advice(const char *pattern, const char *otherwise)
{
	const char *bracket = strpbrk(pattern, "<>"), *keyword = strstr(pattern, "operator");

	return bracket && (!keyword || bracket < keyword) ?
		       "; give the name without template arguments, or one instance's symbol" :
		       otherwise;
}

gmon_matches gmon_name_filter_match_module(const struct gmon_name_filter *filter, const char *path)
{
	const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
	gmon_matches matches = gmon_name_filter_match(filter, path) |
			       gmon_name_filter_match(filter, file);
	char stem[NAME_MAX + 1];

	for (size_t length = 0; file[length] && length < NAME_MAX; length++) {
		stem[length] = '\0';
		if (file[length] == '.')
			matches |= gmon_name_filter_match(filter, stem);
		stem[length] = file[length];
	}
	return matches;
}
