/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"
#include "symbols/names.h"
#include "unit.h"

/* Valid until the next call. */
static const char *name_at(uint64_t offset)
{
	static char *name;
	const struct span *span = symtab_find(&symtab, TEXT_START + offset);

	if (!span)
		return "nothing";
	free(name);
	name = symbol_display_name(&symtab, span_symbol(&symtab, span), NAME_DEMANGLED);
	return name;
}

TEST(code_beyond_a_symbols_size_is_unnamed)
{
	add_symbol("first", 0, 16);
	add_symbol("second", 64, 16);
	finish_symbols(80);
	ck_assert_str_eq(name_at(15), "first");
	ck_assert_str_eq(name_at(16), "<unnamed .text+0x10>");
	ck_assert_str_eq(name_at(64), "second");
	ck_assert_str_eq(name_at(80), "nothing");
}

TEST(a_symbol_without_a_size_reaches_to_the_next)
{
	add_symbol("assembly", 0, 0);
	add_symbol("next", 64, 16);
	finish_symbols(80);
	ck_assert_str_eq(name_at(63), "assembly");
}

TEST(the_plainest_global_alias_names_a_function)
{
	add_symbol("local", 0, 16);
	object.defined.items[0].is_global = false;
	add_symbol("__read", 0, 16);
	add_symbol("read", 0, 16);
	add_symbol("later", 0, 16);
	finish_symbols(16);
	ck_assert_str_eq(name_at(0), "read");
}

TEST(a_label_does_not_split_its_function)
{
	add_symbol("function", 0, 32);
	add_symbol("loop", 8, 0);
	object.defined.items[1].is_function = false;
	finish_symbols(32);
	ck_assert_str_eq(name_at(20), "function");
}

TEST(names_are_demangled_and_cannot_forge_lines)
{
	add_symbol("_Z3gcdjj.constprop.0", 0, 16);
	add_symbol("two\nlines\x1b", 16, 16);
	finish_symbols(32);
	ck_assert_str_eq(name_at(0), "gcd(unsigned int, unsigned int) [clone .constprop.0]");
	ck_assert_str_eq(name_at(16), "two?lines?");
}

REPEATED_TEST(spans_cover_the_code_whatever_the_symbols, 50)
{
	uint64_t covered = TEXT_START;

	for (uint32_t left = unit_random(40); left; left--)
		add_symbol("f", unit_random(300), unit_random(3) ? unit_random(60) : 0);
	finish_symbols(256);
	FOR_EACH (span, symtab.spans) {
		ck_assert_uint_eq(span->low, covered);
		ck_assert_uint_gt(span->high, span->low);
		covered = span->high;
	}
	ck_assert_uint_eq(covered, TEXT_START + 256);
}
