/* SPDX-License-Identifier: MIT */
#include "rules.h"

const char *rules_add(struct rules *rules, const char *list, bool includes)
{
	ARRAY_PUSH(*rules) = (struct rule){ .includes = includes };

	struct gmon_choice *names = &ARRAY_LAST(*rules).names;
	const char *problem = gmon_choice_parse(names, list);

	for (unsigned i = 0; !problem && i < names->count; i++)
		if (names->patterns[i].excludes)
			problem =
				"a name cannot start with a minus; there are options that exclude";
	return problem || names->count ? problem : "it names nothing";
}

static bool is_in_system(const char *path)
{
	static const char *const directories[] = { "/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/" };

	for (size_t i = 0; i < sizeof(directories) / sizeof(*directories); i++)
		if (starts_with(path, directories[i]))
			return true;
	return false;
}

bool rules_admit_module(const struct rules *rules, const char *path, bool is_executable)
{
	bool is_admitted = is_executable || !is_in_system(path);

	FOR_EACH (rule, *rules)
		if (gmon_choice_match_module(&rule->names, path))
			is_admitted = rule->includes;
	return is_admitted;
}

void rules_match_function(const struct rules *rules, const char *symbol, size_t *position)
{
	for (size_t i = *position; i < rules->length; i++)
		if (gmon_choice_match_function(&rules->items[i].names, symbol))
			*position = i + 1;
}

bool rules_admit_function(const struct rules *rules, size_t position)
{
	return position ? rules->items[position - 1].includes :
			  !rules->length || !rules->items->includes;
}
