/* SPDX-License-Identifier: MIT */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/names/name_match.h"
#include "unit.h"

static struct gmon_source_name name;

static const char *const names[][2] = {
	{ "main", "main" },
	{ "total.isra.0", "total" },
	{ "relax_", "relax" },
	{ "__grid_MOD_relax.constprop.0", "grid::relax" },
	{ "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
	{ "_Z4walki.cold", "walk" },
	{ "_ZL6helperv.part.0", "helper" },
	{ "_ZGVbN2v__Z5scaled", "scale" },
	{ "_ZNK3geo4Mesh6refineEi", "geo::Mesh::refine" },
	{ "_ZN3geo4MeshC2Ev", "geo::Mesh::Mesh" },
	{ "_ZN3geo4MeshIN1a1BEED0Ev", "geo::Mesh::~Mesh" },
	{ "_ZN7DerivedCI24BaseEi", "Derived::Base" },
	{ "_ZN12_GLOBAL__N_14stepEv", "step" },
	{ "_ZN1A3tagB5cxx11Ev", "A::tag" },
	{ "_ZSt4sortIPiEvT_S1_", "std::sort" },
	{ "_ZNSt6vectorIN3geo4MeshESaIS1_EE9push_backERKS1_", "std::vector::push_back" },
	{ "_ZNSo3putEc", "std::ostream::put" },
	{ "_ZNSoD1Ev", "std::basic_ostream::~basic_ostream" },
	{ "_ZN4GridILi16ELb1EE4fillEv", "Grid::fill" },
	{ "_ZN6SolverIL4Mode1EE4stepEv", "Solver::step" },
	{ "_ZN6SolverILN3geo4ModeEn7EE4stepEv", "Solver::step" },
	{ "_ZN3geo4clipIiTnNSt9enable_ifIXsr3stdE13is_integral_vIT_EEiE4typeELi0EEEvS2_",
	  "geo::clip" },
	{ "_ZZ1fUa9enable_ifIXgtfL0p_Li0EEEiEN1A1gEv", "f::A::g" },
	{ "_ZZ1fIiEN1BIXsr1AIT_E1xEE1tEvEN1L1gEv", "f::L::g" },
	{ "_ZZ1fIiEN1BIXsr1AIT_EE1xEE1tEvEN1L1gEv", "f::L::g" },
	{ "_ZN1AIiEF1fES0_Q5SmallIT_E", "A::f" },
	{ "_ZNH1A3getERS_", "A::get" },
	{ "_ZN3geoW6shapesWP4mesh4Mesh6refineEv", "geo::Mesh::refine" },
	{ "_ZZW6shapes1fvENS_1A1gEv", "f::A::g" },
	{ "_ZNW6shapes3BoxILS_4Edge0EE4openEv", "Box::open" },
	{ "_ZN3BoxIL4Mode0ELS0_3ELi1EE4openEv", "Box::open" },
	{ "_ZGIW6shapes", "shapes::{initializer}" },
	{ "_ZNK1AdvERKS_", "A::operator/" },
	{ "_Znwm", "operator new" },
	{ "_ZNK1AcvPKcEv", "A::operator char const*" },
	{ "_ZNK1AcvT_IiEEv", "A::operator {type}" },
	{ "_Zli3_kmy", "operator\"\" _km" },
	{ "_ZZ4mainENKUliE0_clEi", "main::{lambda#2}::operator()" },
	{ "_ZZ1fiEd_NKUlvE_clEv", "f::{default arg#1}::{lambda#1}::operator()" },
	{ "_ZNK1xMUlvE_clEv", "x::{lambda#1}::operator()" },
	{ "_ZThn8_N1A1fEv", "A::f" },
	{ "_ZTch0_v0_n24_N1A5cloneEv", "A::clone" },
	{ "_ZN1A1fEDZ9future", "A::f" },
};

enum { NAME_COUNT = sizeof(names) / sizeof(*names) };

REPEATED_TEST(symbols_give_their_source_names, NAME_COUNT)
{
	gmon_source_name_of(&name, names[_i][0]);
	ck_assert_str_eq(name.text, names[_i][1]);
	ck_assert(!name.is_incomplete);
}

/* The symbol ends where memory does, so that reading past it faults. */
static void read_at_edge(const char *symbol, size_t length)
{
	static char *edge;

	if (!edge) {
		size_t page = (size_t)sysconf(_SC_PAGESIZE);
		char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		ck_assert_int_eq(mprotect(pages, page, PROT_READ | PROT_WRITE), 0);
		edge = pages + page - 1;
	}
	gmon_source_name_of(&name, memcpy(edge - length, symbol, length));
	if (strlen(name.text) != name.length)
		ck_abort_msg("the length is wrong for %s", edge - length);
}

TEST(a_nested_name_that_is_cut_short_is_incomplete)
{
	static const char symbol[] = "_ZN3geo6SolverIL4Mode1EXplLi1EsrT_1xEE4stepE";

	for (size_t length = strlen("_Z"); length < sizeof(symbol); length++) {
		read_at_edge(symbol, length);
		ck_assert_int_eq(name.is_incomplete, length < strlen(symbol));
		ck_assert_mem_eq(name.text, "geo::Solver::step", name.length);
	}
}

REPEATED_TEST(damaged_symbols_are_read_within_their_bounds, NAME_COUNT)
{
	char symbol[200];

	for (int round = 0; round < 500; round++) {
		size_t length = (size_t)(stpcpy(symbol, names[_i][0]) - symbol);

		for (uint32_t changes = unit_random(4); changes; changes--) {
			const char *other = names[unit_random(NAME_COUNT)][0];

			symbol[unit_random(length)] = other[unit_random(strlen(other))];
		}
		read_at_edge(symbol, round % 2 ? length : unit_random(length));
	}
}

static char *repeat(char *end, const char *text, size_t count)
{
	while (count--)
		end = stpcpy(end, text);
	return end;
}

static char long_symbol[100000];

static void nest_templates(size_t depth)
{
	char *end = repeat(stpcpy(long_symbol, "_ZN3Box"), "IN1a1B", depth);

	stpcpy(repeat(end, "EE", depth), "4openEv");
	gmon_source_name_of(&name, long_symbol);
}

/* GCC stops at 900 levels and Clang at 1024, unless they are told otherwise. */
TEST(templates_nest_as_deeply_as_compilers_allow)
{
	nest_templates(1024);
	ck_assert(!name.is_incomplete);
	ck_assert_str_eq(name.text, "Box::open");
}

TEST(a_symbol_beyond_the_limits_may_still_match)
{
	nest_templates(10000);
	ck_assert_int_eq(gmon_name_match("Box::open", long_symbol, &name), GMON_NAME_MAY_MATCH);
	ck_assert_int_eq(gmon_name_match("Box::shut", long_symbol, &name), GMON_NAME_DIFFERS);
	stpcpy(repeat(stpcpy(long_symbol, "_ZN"), "5scope", GMON_SOURCE_NAME_SIZE), "4openEv");
	gmon_source_name_of(&name, long_symbol);
	ck_assert_int_eq(gmon_name_match("open", long_symbol, &name), GMON_NAME_MAY_MATCH);
}

TEST(wildcards_agree_with_fnmatch)
{
	static const char *const pieces[] = { "a", "b", "*", "?", "[ab]", "[!a]", "[b-c]", "[]c]" };

	for (int round = 0; round < 20000; round++) {
		char pattern[40] = "", text[8] = "", *end = pattern;

		for (uint32_t count = unit_random(6); count; count--)
			end = stpcpy(end, pieces[unit_random(sizeof(pieces) / sizeof(*pieces))]);
		for (uint32_t count = unit_random(6); count; count--)
			text[count - 1] = "abc]"[unit_random(4)];
		if (gmon_wildcards_fit(pattern, text) != !fnmatch(pattern, text, 0))
			ck_abort_msg("they differ for %s and %s", pattern, text);
	}
}
