/* SPDX-License-Identifier: MIT */
#include "base/patch_rules.h"

#include <sys/mman.h>

const char *patch_rules_add(struct patch_rules *rules, const char *list, bool includes)
{
	ARRAY_PUSH(*rules) = (struct patch_rule){ .includes = includes };

	struct gmon_name_filter *names = &ARRAY_LAST(*rules).names;
	const char *problem = gmon_name_filter_parse(names, list);

	for (unsigned i = 0; !problem && i < names->count; i++)
		if (names->patterns[i].excludes)
			problem =
				"a name cannot start with a minus; there are options that exclude";
	return problem || names->count ? problem : "it names nothing";
}

void patch_rules_share(struct patch_rules *rules)
{
	if (!rules->length)
		return;

	_Atomic gmon_matches *words = mmap(NULL, rules->length * sizeof(*words),
					   PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
					   0);

	if (words == MAP_FAILED)
		errx(EXIT_OWN_FAILURE, "out of memory");
	FOR_EACH (rule, *rules)
		rule->matched = words++;
}

void patch_rules_warn_of_unmatched(const struct patch_rules *rules, const char *kind)
{
	FOR_EACH (rule, *rules)
		for (unsigned i = 0; i < rule->names.count; i++) {
			const char *name = rule->names.text + rule->names.patterns[i].start;

			if (!(*rule->matched >> i & 1))
				warnx("'%s' matches no %s%s", name, kind,
				      gmon_name_filter_advice(
					      name, strpbrk(name, " \t;'\"") ?
							    "; put only commas between names" :
							    ""));
		}
}

static bool note_matches(const struct patch_rule *rule, gmon_matches matches)
{
	if (matches)
		*rule->matched |= matches;
	return matches;
}

static bool is_in_system(const char *path)
{
	static const char *const directories[] = { "/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/" };

	for (size_t i = 0; i < sizeof(directories) / sizeof(*directories); i++)
		if (starts_with(path, directories[i]))
			return true;
	return false;
}

bool patch_rules_forbid_module(const char *name)
{
	return !strcmp(name, "libc") || starts_with(name, "libc.so") ||
	       starts_with(name, "ld-linux") || starts_with(name, "libgmon");
}

enum gmon_reason patch_rules_check_module(const struct patch_rules *rules, const char *path,
					  bool is_executable)
{
	enum gmon_reason reason = is_executable || !is_in_system(path) ? GMON_REASON_NONE :
									 GMON_REASON_SYSTEM_LIBRARY;

	FOR_EACH (rule, *rules)
		if (note_matches(rule, gmon_name_filter_match_module(&rule->names, path)))
			reason = rule->includes ? GMON_REASON_NONE : GMON_REASON_MODULE_EXCLUDED;
	return reason;
}

void patch_rules_match_function(const struct patch_rules *rules, const char *symbol,
				size_t *position)
{
	for (size_t i = 0; i < rules->length; i++) {
		const struct patch_rule *rule = &rules->items[i];

		if (note_matches(rule,
				 gmon_name_filter_match_function(&rule->names, symbol, warnx)) &&
		    i >= *position)
			*position = i + 1;
	}
}

bool patch_rules_admit_function(const struct patch_rules *rules, size_t position)
{
	return position ? rules->items[position - 1].includes :
			  !rules->length || !rules->items->includes;
}
