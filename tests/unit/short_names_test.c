/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/spelling/short_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "symbols/spelling/demangle.h"
#include "unit.h"

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define VECTOR(type) "std::vector<" type ", std::allocator<" type "> >"

enum { MOST_IN_A_LIST = 3 };

/* Lists of labels, each followed by its short form. */
static const char *const lists[][2 * MOST_IN_A_LIST] = {
	{ "main", "main", "__grid_MOD_relax", "__grid_MOD_relax", "relax_", "relax_" },
	{ "<profiler>", "<profiler>", "<unnamed .text+0x40> (libx.so)",
	  "<unnamed .text+0x40> (libx.so)", "", "" },
	{ "std::map<int, " STRING ", std::less<int> >::operator[](int&&)", "std::map::operator[]" },
	{ STRING "::append(char const*)@plt", "std::string::append@plt" },
	{ "std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char>>::size() const",
	  "std::string::size" },
	{ "std::chrono::_V2::steady_clock::now() (libstdc++.so.6)",
	  "std::chrono::steady_clock::now (libstdc++.so.6)" },
	{ "nlohmann::json_abi_v3_11_2::basic_json<std::map, long>::dump[abi:cxx11](int) const",
	  "nlohmann::basic_json::dump" },
	{ "app::v2::run()", "app::v2::run", "std::__detail::f()", "std::__detail::f",
	  "fmt::v9::vformat(int)", "fmt::vformat" },
	{ "void (anonymous namespace)::walk<3>((anonymous namespace)::Tree*)", "walk" },
	{ "unsigned long const* ns::f<int>(int) (util.c @ 11a0)", "ns::f (util.c @ 11a0)" },

	/* Operators. */
	{ "bool operator< <A>(A const&, A const&)", "operator<",
	  "std::ostream& std::operator<< <int>(std::ostream&, int)", "std::operator<<",
	  "bool operator><A>(A, A)", "operator>" },
	{ "A<int>::operator->() const", "A::operator->", "A<int>::operator<=>(A<int>)",
	  "A::operator<=>", "A<int>::operator>>=(int)", "A::operator>>=" },
	{ "void A::operator()<int>(int) &&", "A::operator()", "A::operator,(int)", "A::operator,",
	  "operator<<int>", "operator<" },
	{ "operator new[](unsigned long)", "operator new[]",
	  "void* A::operator new<int>(unsigned long, int)", "A::operator new",
	  "operator\"\" _km(long double)", "operator\"\" _km" },
	{ "A::operator unsigned int() const", "A::operator unsigned int",
	  "A::operator char const*()", "A::operator char const*", "A::operator " VECTOR("int") "()",
	  "A::operator std::vector" },

	/* Return types that are hard to tell from the name. */
	{ "void (*&std::forward<void (*&)(int)>(void (*&)(int)))(int)", "std::forward",
	  "int (&row<3>()) [3]", "row", "void (A::*member<int>())() const", "member" },
	{ "void (*(*twice<int>())(int))(char) [clone .cold]", "twice" },
	{ "decltype (({parm#1}.size)()) count<A>(A)", "count", "decltype(auto) get<0ul>(A&)",
	  "get" },
	{ "std::enable_if<(3)<(4), int>::type a<3>()", "a",
	  "std::enable_if<((3)>(4)), int>::type b<3>()", "b",
	  "std::enable_if<(3)>=((8)>>(1)), int>::type c<3>()", "c" },
	{ "non-virtual thunk to A<int>::f(int)", "non-virtual thunk to A::f", "A<int>::f(int)",
	  "A::f", "TLS init function for ns::x[abi:cxx11]", "TLS init function for ns::x" },

	/* Lambdas, and the names that DWARF has. */
	{ "main::{lambda(int)#2}::operator()(int) const", "main::{lambda#2}",
	  "main::{lambda(int)#2}::_FUN(int)", "main::{lambda#2}::_FUN" },
	{ "A::f(int) const::{lambda()#1}::operator()() const", "A::f::{lambda#1}" },
	{ "auto main::{lambda(auto:1)#1}::operator()<int>(int) const", "main::{lambda#1}<int>",
	  "auto main::{lambda(auto:1)#1}::operator()<char>(char) const", "main::{lambda#1}<char>" },
	{ "operator() {x.cpp:12} (inlined)", "operator() {x.cpp:12} (inlined)",
	  "operator() {x.cpp:14} (inlined)", "operator() {x.cpp:14} (inlined)" },
	{ "__introsort_loop<It<int*>, long int, Comp<main()::<lambda(int, int)> > >",
	  "__introsort_loop" },
	{ "size<int> (inlined in void g<A>(A) (libx.so)) (x.h:3)",
	  "size (inlined in g<A> (libx.so)) (x.h:3)", "void g<B>(B)", "g<B>" },

	/* Rust. */
	{ "<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop",
	  "<alloc::vec::Vec as core::ops::drop::Drop>::drop", "std::rt::lang_start::{{closure}}",
	  "std::rt::lang_start::{{closure}}" },
	{ "core::slice::<impl [T]>::sort::<fn(u8) -> u8>", "core::slice::<impl [T]>::sort",
	  "drop::<u8>", "drop::<u8>", "drop::<(u8, i8)>", "drop::<(u8, i8)>" },

	/* What tells names apart. */
	{ "parse(char const*)", "parse(char const*)", "parse(" STRING " const&)",
	  "parse(std::string const&)" },
	{ VECTOR("int") "::push_back(int const&)", "std::vector<int>::push_back(int const&)",
	  VECTOR("int") "::push_back(int&&)", "std::vector<int>::push_back(int&&)",
	  VECTOR("Row") "::push_back(Row&&) (inlined)", "std::vector<Row>::push_back (inlined)" },
	{ "A::get()", "A::get()", "A::get() const", "A::get() const", "A::get() const &&",
	  "A::get() const &&" },
	{ "f", "f", "f(int)", "f(int)", "void f<int>(int)", "f<int>" },
	{ "f(" VECTOR("int") ")", "f(std::vector<int>)", "f(" VECTOR("Row") ")",
	  "f(std::vector<Row>)" },
	{ "void sort<It<int*>, long, Less<A> >()", "sort<_, long, Less<A>>",
	  "void sort<It<int*>, long, Less<B> >()", "sort<_, long, Less<B>>" },
	{ "Row<int>::f()", "Row<int>::f", "Row<int, long>::f()", "Row<int, long>::f", "Row<>::f()",
	  "Row<>::f" },
	{ "int f<A>(A)", "int f(A)", "long f<A>(A)", "long f(A)" },
	{ "sum(int) [clone .isra.0]", "sum", "total.constprop.0.isra.0", "total",
	  "solve(int) [clone ._omp_fn.0]", "solve [clone ._omp_fn.0]" },
	{ "sum(int) [clone .part.0]", "sum [clone .part.0]", "sum(int)", "sum" },
	{ "total.isra.0 (a.c)", "total.isra.0 (a.c)", "total (b.c)", "total (b.c)" },
	{ "(anonymous namespace)::f(int)", "(anonymous namespace)::f", "f(int)", "f" },
	{ "std::__cxx11::list<A>::clear()", "std::__cxx11::list::clear", "std::list<A>::clear()",
	  "std::list::clear" },
	{ "std::__cxx11::B get<std::__cxx11::B>()", "get<std::__cxx11::B>", "std::B get<std::B>()",
	  "get" },
	{ "name[abi:cxx11]()", "name[abi:cxx11]", "name()", "name" },
	{ "f(int) (a.c)", "f (a.c)", "f(int) (b.c)", "f (b.c)", "f(int) (a.c)", "f (a.c)" },
	{ "A<B<int> >::f()", "A<B<int> >::f()", "A<B<int>>::f()", "A<B<int>>::f()" },
};

REPEATED_TEST(labels_get_their_short_forms, ARRAY_SIZE(lists))
{
	const char *const *list = lists[_i];
	char *labels[MOST_IN_A_LIST];

	for (size_t i = 0; i < MOST_IN_A_LIST; i++)
		labels[i] = list[2 * i] ? xstrdup(list[2 * i]) : NULL;
	names_shorten(labels, MOST_IN_A_LIST);
	for (size_t i = 0; i < MOST_IN_A_LIST && labels[i]; i++) {
		ck_assert_str_eq(labels[i], list[2 * i + 1]);
		ck_assert_msg(name_is_short_for(labels[i], list[2 * i]), "%s", labels[i]);
		free(labels[i]);
	}
}

TEST(a_short_name_stands_for_no_name_that_differs)
{
	static const char *const pairs[][2] = {
		{ "std::vector<int>::push_back", VECTOR("Row") "::push_back(Row&&)" },
		{ "parse(char const*)", "parse(char const*, int)" },
		{ "A::get()", "A::get() const" },
		{ "A<int>::f", "void A<long>::f<int>()" },
		{ "f<_, int>", "void f<int, long>()" },
		{ "push_back", "A::push_back()" },
		{ "sum [clone .isra.0]", "sum(int)" },
		{ "f (inlined)", "f(int)" },
		{ "f (inlined in g)", "f(int) (inlined in h(int))" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		ck_assert_msg(!name_is_short_for(pairs[i][0], pairs[i][1]), "%s", pairs[i][0]);
}

#define ANY_OF(...)                                                                                \
	((const char *const[]){ __VA_ARGS__ })[unit_random(                                        \
		sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *))]

static char *random_type(void)
{
	char *type = xstrdup(ANY_OF("int", "Row", STRING, "void (*)(int)", "f()::{lambda()#1}"));

	while (!unit_random(3))
		type = reconcat(type, ANY_OF("A<", "std::__1::B<int, ", "std::B<int, "), type,
				ANY_OF(">*", ", long> const", ">::type"), NULL);
	return type;
}

static char *random_function(void)
{
	AUTO(pointer) char *argument = random_type();
	AUTO(pointer) char *parameter = random_type();

	return concat(ANY_OF("", "int ", "long "), ANY_OF("", "(anonymous namespace)::"), "C<",
		      argument, ">::", ANY_OF("f", "f[abi:x]", "operator<", "f<3>"), "(", parameter,
		      ")", ANY_OF("", " const"), ANY_OF("", "", " [clone .isra.0]"),
		      ANY_OF("", "", " (inlined)", " (inlined in g(int))"), NULL);
}

static char *random_text(void)
{
	char *text = xstrdup("");

	while (unit_random(7))
		text = reconcat(text, text,
				ANY_OF("f", "_", "<", ">", "(", ")", " ", ", ", "::", "operator",
				       "{lambda", "}", " const", "*", ".cold", " (inlined in "),
				NULL);
	return text;
}

REPEATED_TEST(different_names_stay_different, 20)
{
	enum { COUNT = 200 };
	bool is_cxx = _i % 2;
	char *full[COUNT], *labels[COUNT];
	size_t mistakes = 0, full_size = 0, short_size = 0;

	for (size_t i = 0; i < COUNT; i++) {
		full[i] = is_cxx ? random_function() : random_text();
		labels[i] = xstrdup(full[i]);
	}
	names_shorten(labels, COUNT);
	for (size_t i = 0; i < COUNT; i++) {
		for (size_t j = 0; j < i; j++)
			mistakes += !strcmp(labels[i], labels[j]) != !strcmp(full[i], full[j]);
		ck_assert_msg(!is_cxx || name_is_short_for(labels[i], full[i]), "%s", full[i]);
		full_size += strlen(full[i]);
		short_size += strlen(labels[i]);
	}
	ck_assert_uint_eq(mistakes, 0);
	ck_assert_uint_le(short_size, is_cxx ? full_size * 2 / 3 : full_size);
	for (size_t i = 0; i < COUNT; i++) {
		free(full[i]);
		free(labels[i]);
	}
}

/* For the caller to free. */
static char *nested(const char *start, const char *opening, const char *middle, const char *closing,
		    const char *end, size_t depth)
{
	char *text = xmalloc(strlen(start) + depth * (strlen(opening) + strlen(closing)) +
			     strlen(middle) + strlen(end) + 1);
	char *at = stpcpy(text, start);

	for (size_t i = 0; i < depth; i++)
		at = stpcpy(at, opening);
	at = stpcpy(at, middle);
	for (size_t i = 0; i < depth; i++)
		at = stpcpy(at, closing);
	stpcpy(at, end);
	return text;
}

TEST(deep_nesting_needs_no_stack)
{
	char *labels[] = { nested("void f<", "A<", "int", ">", ">()", 100000),
			   nested("g(", "(", "", ")", ")", 100000) };

	names_shorten(labels, ARRAY_SIZE(labels));
	ck_assert_str_eq(labels[0], "f");
	ck_assert_str_eq(labels[1], "g");
	free(labels[0]);
	free(labels[1]);
}

TEST(a_cut_name_keeps_its_end)
{
	static const struct {
		const char *label;
		size_t columns;
		const char *cut;
	} cases[] = {
		{ "ns::Tree::walk", 14, "ns::Tree::walk" },
		{ "ns::Tree::walk", 13, "…::Tree::walk" },
		{ "größe::größe", 12, "größe::größe" },
		{ "größe::größe", 4, "…öße" },
		{ "walk", 1, "…" },
		{ "walk", 0, "" },
		{ "a_long_namespace::Tree::walk (libx.so)", 24, "…e::Tree::walk (libx.so)" },
		{ "ns::a_long_function (libstdc++.so.6)", 26, "…a_long_function (libstdc…" },
		{ "ns::a_long_function (libstdc++.so.6)", 20, "ns::a_long_function" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		AUTO(pointer) char *cut = name_cut(cases[i].label, cases[i].columns);

		ck_assert_str_eq(cut, cases[i].cut);
	}
}

TEST(long_names_are_demangled)
{
	AUTO(pointer) char *mangled = nested("_ZN3RowIJ", "6ColumnILi1EE", "", "", "EE1fEv", 900);
	AUTO(pointer)
	char *expected = nested("Row<", "Column<1>, ", "", "", "Column<1> >::f()", 899);
	AUTO(pointer) char *name = demangle(mangled, true);

	ck_assert(name && !strcmp(name, expected));
}

TEST(names_beyond_the_bounds_stay_mangled)
{
	static const char *const nestings[][2] = {
		{ "P", "" }, { "1AI", "E" }, { "PF", "vE" }, { "R1AIT_", "E" }, { "A1_", "" }
	};
	char *doubling = xstrdup("_Z1f1A1BIS_S_E");

	for (size_t i = 0; i < 2 * ARRAY_SIZE(nestings); i++) {
		const char *opening = nestings[i / 2][0], *closing = nestings[i / 2][1];
		size_t length = i % 2 ? 65000 : 1000000;
		AUTO(pointer)
		char *mangled = nested("_Z1fIiEv", opening, "i", closing, "",
				       length / (strlen(opening) + strlen(closing)));

		ck_assert_ptr_null(demangle(mangled, true));
	}
	/* Each parameter is a pair of the one before. */
	for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++) {
		AUTO(pointer) char *pair = text_format("S0_IS%c_S%c_E", *digit, *digit);

		doubling = reconcat(doubling, doubling, pair, NULL);
	}
	ck_assert_ptr_null(demangle(doubling, true));
	free(doubling);
}
