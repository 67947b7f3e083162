/* SPDX-License-Identifier: MIT */
#include <stdlib.h>
#include <string.h>

#include "common/settings/pattern.h"
#include "unit.h"

static struct gmon_pattern pattern;
static char path[PATH_MAX];

static const char *const expansions[][3] = {
	/* pattern, the parent's name, a child's name */
	{ "gmon.out", "gmon.out", "gmon.out.42" },
	{ "%p", "42", "42" },
	{ "a%pb%p%pc", "a42b4242c", "a42b4242c" },
	{ "100%%p", "100%p", "100%p.42" },
	{ "d/%{RANK}.out", "d/%p é.out", "d/%p é.out.42" },
	{ "%e.%p", "prog.42", "prog.42" },
	{ "d/", "d/gmon.out", "d/gmon.out.42" },
};

REPEATED_TEST(patterns_expand, sizeof(expansions) / sizeof(*expansions))
{
	setenv("RANK", "%p é", 1);
	ck_assert_ptr_null(gmon_pattern_parse(&pattern, expansions[_i][0], "prog"));
	ck_assert(gmon_pattern_expand(&pattern, 42, false, path));
	ck_assert_str_eq(path, expansions[_i][1]);
	ck_assert(gmon_pattern_expand(&pattern, 42, true, path));
	ck_assert_str_eq(path, expansions[_i][2]);
}

static const char *const mistakes[][2] = {
	{ "a%", "are known" },	     { "%q", "are known" },  { "%{RANK", "no closing" },
	{ "%{NOT_SET}", "not set" }, { "", "no file name" },
};

REPEATED_TEST(mistakes_are_named, sizeof(mistakes) / sizeof(*mistakes))
{
	const char *problem = gmon_pattern_parse(&pattern, mistakes[_i][0], "prog");

	ck_assert_ptr_nonnull(problem);
	ck_assert_ptr_nonnull(strstr(problem, mistakes[_i][1]));
}

TEST(a_prefix_is_taken_literally)
{
	ck_assert_ptr_null(gmon_pattern_from_prefix(&pattern, "%e"));
	ck_assert(gmon_pattern_expand(&pattern, 42, true, path));
	ck_assert_str_eq(path, "%e.42");
}

TEST(a_path_is_never_cut_short)
{
	static char text[PATH_MAX + 1];

	memset(text, 'x', PATH_MAX);
	ck_assert_ptr_nonnull(gmon_pattern_parse(&pattern, text, "prog"));
	text[PATH_MAX - 3] = '\0';
	ck_assert_ptr_null(gmon_pattern_parse(&pattern, text, "prog"));
	ck_assert(gmon_pattern_expand(&pattern, 4, true, path));
	ck_assert(!gmon_pattern_expand(&pattern, 42, true, path));
}
