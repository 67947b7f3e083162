// SPDX-License-Identifier: MIT
// Functions whose symbols use the far corners of the mangling grammar.  It is built without
// optimisation, so each has a symbol.  Each function named hit is called once, and the
// program prints how many there are.  It needs C++20.
#if __cplusplus >= 202002L
#include <compare>
#include <concepts>
#include <coroutine>
#include <cstdio>
#include <string>
#include <type_traits>
#include <typeinfo>

static int hits;

#define HIT(...)                                                                                   \
	void hit(__VA_ARGS__)                                                                      \
	{                                                                                          \
		hits++;                                                                            \
	}

enum class Mode { Fast, Exact = -7 };
struct Point {
	int x, y[2];
	using type = int;
	static constexpr int size = 2;
	struct Inner {
		static constexpr int size = 3;
	};
	int get() const &noexcept
	{
		return x;
	}
};
Point origin;
typedef float Lanes __attribute__((vector_size(16)));

template <class T>
concept Small = sizeof(T) <= 8 && requires(T a)
{
	a + a;
};

namespace values
{
template <auto... V> struct Box {
	static HIT()
};
} // namespace values

namespace types
{
template <class... T> struct Box {
	static HIT()
};
template <template <class...> class C> struct Holder {
	static HIT()
};
} // namespace types

// The signature of a function is part of the symbol of each class inside it.
#define LOCAL_HIT                                                                                  \
	{                                                                                          \
		struct Local {                                                                     \
			static HIT()                                                               \
		};                                                                                 \
		Local::hit();                                                                      \
	}
#define RETURNS(...) ->decltype((void)(__VA_ARGS__)) LOCAL_HIT

namespace expressions
{
// clang-format off
template <class T> auto arithmetic(T a) RETURNS(-a + ~a * (a << 2) % 3, a++, --a, a ? a : !a)
template <class T> auto members(T a) RETURNS(a.x + (&a)->y[1] + a.get() + a.*(&T::x), a.~T())
template <class T> auto scopes(T) RETURNS(T::size + T::Inner::size + std::is_class<T>::value)
template <class T> auto casts(T a) RETURNS(static_cast<long>(a), T(), T(a), T{ a }, (char)a)
template <class T> auto sizes(T a) RETURNS(sizeof(T) + sizeof(a) + alignof(T))
template <class T> auto news(T a) RETURNS(new T, ::new T(a), new T{ a }, delete &a, throw a)
template <class... T> auto folds(T... a) RETURNS((a + ...), (1 * ... * a), sizeof...(T))
template <class T> auto literals(T a) RETURNS(a + 1.5, a + 'c', a + 2.5f, nullptr, true)
template <class T> auto designated(T a) RETURNS(Point{ .x = a, .y = { a, a } })
template <class T> auto operators(T a) RETURNS(a.operator+=("x"), a <=> a)
template <class T, int N> void arrays(T (&)[N], T (*)[N + 1]) LOCAL_HIT
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> void chosen(T) LOCAL_HIT
template <class T> std::enable_if_t<std::is_class<T>::value, void> traits(T) LOCAL_HIT
template <Small T> void constrained(T, Small auto) LOCAL_HIT
template <class T> requires Small<T> void head(T) LOCAL_HIT
template <class T> void tail(T) requires requires(T a) {
	{ a.get() } noexcept -> std::same_as<int>;
	typename T::type;
	requires T::size > 1;
} LOCAL_HIT
// clang-format on
} // namespace expressions

namespace plain
{
struct [[gnu::abi_tag("v2")]] Tagged{ [[gnu::abi_tag("x", "y")]] static HIT() };

struct Base {
	explicit Base(int)
	{
	}
	virtual ~Base() = default;
	void operator+=(int)
	{
	}
	void operator()()
	{
	}
	void operator[](int)
	{
	}
	explicit operator bool() const
	{
		return true;
	}
	explicit operator const char *() const
	{
		return "";
	}
};

struct Derived : virtual Point, Base {
	using Base::Base;
	explicit operator Tagged() const
	{
		return {};
	}
};

namespace
{
template <Mode M> HIT(std::string)
} // namespace

#ifdef __clang__
void guarded(int n) __attribute__((enable_if(n > 0, "positive"))) LOCAL_HIT
#else
void guarded(int) LOCAL_HIT
#endif

	int
	operator""_km(unsigned long long)
{
	return 0;
}
} // namespace plain

struct Task {
	struct promise_type {
		Task get_return_object()
		{
			return {};
		}
		std::suspend_never initial_suspend()
		{
			return {};
		}
		std::suspend_never final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
		}
	};
};

static Task coroutine()
{
	values::Box<'c'>::hit();
	co_return;
}

inline auto global_lambda = []<class T, int N, class... R>(T(&)[N], R...) LOCAL_HIT;

inline void lambdas(int = [] {
	values::Box<0>::hit();
	return 0;
}())
{
	[](auto) { [] LOCAL_HIT(); }(1);
	[]<Small T>(T) LOCAL_HIT(1);
	{
		enum Local { A, B };
		values::Box<B>::hit();
	}
	{
		enum Local { A, B };
		values::Box<B>::hit();
	}
}

static void call_values()
{
	values::Box<>::hit();
	values::Box<Mode::Fast>::hit();
	values::Box<Mode::Exact, -3, true, nullptr>::hit();
	values::Box<&origin, &Point::x, &Point::get, &coroutine>::hit();
	values::Box<Point{ 1, { 2, 3 } }>::hit();
#if __cpp_nontype_template_args >= 201911L
	values::Box<1.5, -2.5f, &origin.y[1]>::hit();
#endif
}

static void call_types()
{
	auto lambda = [] {};

	types::Box<int[3][4], int[], void (*)(int, ...) noexcept>::hit();
	types::Box<int Point::*, int (Point::*)() const &&>::hit();
	types::Box<Lanes, __complex__ double, char8_t, decltype(nullptr), __int128>::hit();
	types::Box<decltype(lambda), std::string, const volatile Point *__restrict>::hit();
	types::Holder<types::Box>::hit();
}

static void call_expressions()
{
	using namespace expressions;
	int two[2] = {}, three[3] = {};

	arithmetic(1), members(origin), scopes(origin), casts(1), sizes(1), news(1);
	folds(1, 2), literals(1), designated(1), operators(std::string()), arrays(two, &three);
	chosen(1), traits(origin), constrained(1, 2), head(1), tail(origin);
	global_lambda(two, 1, 2);
}

static void call_plain()
{
	using namespace plain;
	Derived derived(1_km);

	derived += 1;
	derived();
	derived[0];
	(void)static_cast<bool>(derived);
	(void)static_cast<const char *>(derived);
	static_cast<Tagged>(derived).hit();
	hit<Mode::Exact>("");
	guarded(1);
}

int main()
{
	call_values();
	call_types();
	call_expressions();
	call_plain();
	coroutine();
	lambdas();
	std::printf("%d\n", hits);
}
#endif
