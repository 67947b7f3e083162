/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "common/settings/name_filter.h"
#include "common/settings/value.h"
#include "unit.h"

static struct gmon_name_filter filter;
static unsigned warnings;

static void count_warning(__attribute__((unused)) const char *format, ...)
{
	warnings++;
}

static bool admits(const char *list, const char *symbol)
{
	filter = (struct gmon_name_filter){ 0 };
	warnings = 0;
	ck_assert_ptr_null(gmon_name_filter_parse(&filter, list));
	return gmon_name_filter_admits(&filter, gmon_name_filter_match_function(&filter, symbol,
										count_warning));
}

static const struct {
	const char *list;
	bool admits;
} lists[] = {
	{ "refine", true },	{ "Mesh::refine", true },    { " geo::* , x", true },
	{ "*fin?", true },	{ "_ZNK3geo*", true },	     { "-other", true },
	{ ",,", true },		{ "fine", false },	     { "geo::refine", false },
	{ "Mesh", false },	{ "geo::*,-refine", false }, { "[q-s]efine", true },
	{ "[!r]efine", false },
};

REPEATED_TEST(lists_choose_functions, sizeof(lists) / sizeof(*lists))
{
	ck_assert_int_eq(admits(lists[_i].list, "_ZNK3geo4Mesh6refineEi"), lists[_i].admits);
	ck_assert_uint_eq(warnings, 0);
}

TEST(only_an_operator_may_have_parentheses)
{
	ck_assert(admits("x,A::operator()", "_ZN1AclEv"));
	ck_assert(admits("A::operator[]", "_ZN1AixEi"));
	ck_assert_ptr_nonnull(gmon_name_filter_parse(&filter, "A::operator()(int)"));
	ck_assert_ptr_nonnull(gmon_name_filter_parse(&filter, "A::f()"));
}

TEST(a_symbol_that_cannot_be_read_matches_by_its_words_with_a_warning)
{
	static const char symbol[] = "_ZN3geo4MeshIDZ9futureE6refineEi";

	ck_assert(admits("Mesh::refine", symbol));
	ck_assert_uint_eq(warnings, 1);
	ck_assert(!admits("-ref*", symbol));
	ck_assert_uint_eq(warnings, 1);
	ck_assert(admits("geo::*", symbol));
	ck_assert_uint_eq(warnings, 0);
	ck_assert(!admits("Mesh::coarsen", symbol));
	ck_assert_uint_eq(warnings, 0);
}

TEST(a_conversion_to_a_type_with_a_scope_matches_with_a_warning)
{
	static const char symbol[] = "_ZNK3geo4MeshcvNS_4GridEEv";

	ck_assert(admits("Mesh::operator geo::Grid", symbol));
	ck_assert_uint_eq(warnings, 1);
	ck_assert(admits("Mesh::operator *", symbol));
	ck_assert_uint_eq(warnings, 0);
	ck_assert(!admits("Grid,Mesh,Other::operator geo::Grid", symbol));
}

TEST(template_arguments_get_advice)
{
	ck_assert_ptr_nonnull(gmon_name_filter_advice("Solver<int>::operator<", NULL));
	ck_assert_ptr_null(gmon_name_filter_advice("Solver::operator<", NULL));
	ck_assert_ptr_null(gmon_name_filter_advice("step", NULL));
}

TEST(quantities_have_fractions_and_units)
{
	static const struct gmon_unit units[] = { { "ms", 1000000 }, { NULL, 0 } };
	static const char *const mistakes[] = { "",	   "ms",   "1",
						"1.2.3ms", "-1ms", "99999999999999999ms" };
	uint64_t quantity = 0;

	ck_assert(gmon_value_quantity("1.25 MS", units, &quantity));
	ck_assert_uint_eq(quantity, 1250000);
	for (size_t i = 0; i < sizeof(mistakes) / sizeof(*mistakes); i++)
		ck_assert(!gmon_value_quantity(mistakes[i], units, &quantity));
}
