/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "names/source_name.h"
#include "trace/choice.h"
#include "unit.h"
#include "value.h"

static const char *const names[][2] = {
	{ "main", "main" },
	{ "total.isra.0", "total" },
	{ "relax_", "relax" },
	{ "__grid_MOD_relax.constprop.0", "grid::relax" },
	{ "_Z4walki", "walk" },
	{ "_ZL6helperv.part.0", "helper" },
	{ "_ZNK3geo4Mesh6refineEi", "geo::Mesh::refine" },
	{ "_ZN3geo4MeshC2Ev", "geo::Mesh::Mesh" },
	{ "_ZN3geo4MeshD0Ev", "geo::Mesh::~Mesh" },
	{ "_ZN12_GLOBAL__N_14stepEv", "step" },
	{ "_ZN1A3tagB5cxx11Ev", "A::tag" },
	{ "_ZSt4sortIPiEvT_S1_", "std::sort" },
	{ "_ZNSt6vectorIN3geo4MeshESaIS1_EE9push_backERKS1_", "std::vector::push_back" },
	{ "_ZN4GridILi16ELb1EE4fillEv", "Grid::fill" },
	{ "_ZNK1AdvERKS_", "A::" },
	{ "_ZN99short", "short" },
	{ "_ZN1AIIII", "A" },
};

REPEATED_TEST(symbols_give_their_source_names, sizeof(names) / sizeof(*names))
{
	char name[GMON_SOURCE_NAME_SIZE];

	gmon_source_name(name, names[_i][0]);
	ck_assert_str_eq(name, names[_i][1]);
}

REPEATED_TEST(any_symbol_fits_the_room, 200)
{
	static const char alphabet[] = "0123456789NIELSTBCDXt_a";
	char symbol[2000] = "_ZN", name[GMON_SOURCE_NAME_SIZE + 1] = "";

	for (uint32_t i = 3, end = unit_random(sizeof(symbol) - 1); i < end; i++)
		symbol[i] = alphabet[unit_random(sizeof(alphabet) - 1)];
	gmon_source_name(name, symbol);
	ck_assert_uint_lt(strlen(name), GMON_SOURCE_NAME_SIZE);
}

static const struct {
	const char *list;
	bool admits;
} lists[] = {
	{ "refine", true }, { "Mesh::refine", true },	 { " geo::* , x", true },
	{ "*fin?", true },  { "_ZNK3geo*", true },	 { "-other", true },
	{ ",,", true },	    { "fine", false },		 { "geo::refine", false },
	{ "Mesh", false },  { "geo::*,-refine", false },
};

REPEATED_TEST(lists_choose_functions, sizeof(lists) / sizeof(*lists))
{
	static struct gmon_choice choice;

	ck_assert_ptr_null(gmon_choice_parse(&choice, lists[_i].list));
	ck_assert_int_eq(gmon_choice_admits(&choice, gmon_choice_match_function(
							     &choice, "_ZNK3geo4Mesh6refineEi")),
			 lists[_i].admits);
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
