/* SPDX-License-Identifier: MIT */
/* Counting a call disturbs no way of passing arguments.  Needs the flags for the widest vectors. */
#include <stdarg.h>

#include "../work.h"

#ifdef __AVX__
#define LANES 8
#else
#define LANES 4
#endif

typedef float widest __attribute__((vector_size(4 * LANES)));
struct big {
	long values[6];
};
static volatile long one = 1;

FN long integers(long a, long b, long c, long d, long e, long f, long g)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
}

FN double floats(double a, double b, double c, double d, double e, double f, double g, double h)
{
	return a + b + c + d + e + f + g + h;
}

FN double vector(widest v)
{
	return v[0] + v[1] + v[LANES - 2] + v[LANES - 1];
}

/* On AArch64, x8 points at the result. */
FN struct big large_result(long value)
{
	return (struct big){ .values[5] = value };
}

FN long long wide_integers(int a, long long b, long long c)
{
	return a + b - c;
}

FN long double long_floats(long double a, float b, float c)
{
	return a + b * c;
}

#ifdef __i386__
typedef int two_ints __attribute__((vector_size(8)));

FN __attribute__((regparm(3))) int in_registers(int a, int b, int c)
{
	return a + 2 * b + 3 * c;
}

FN int in_mmx(two_ints a, two_ints b, two_ints c)
{
	volatile int sum = a[0] + b[1] + c[0];

	__builtin_ia32_emms();
	return sum;
}
#endif

/* %al holds the number of vector registers in use. */
FN double variadic(int count, ...)
{
	va_list arguments;

	va_start(arguments, count);

	double first = va_arg(arguments, double);

	va_end(arguments);
	return first * count;
}

/* GCC reaches the arguments of such a function through %r10. */
FN long realigned(long size, struct big big)
{
	volatile long wide __attribute__((aligned(64))) = big.values[5];
	volatile char variable[size];

	variable[0] = 0;
	return wide + variable[0];
}

int main(void)
{
#ifndef __clang__
	long outer = one;
	FN long nested(void)
	{
		return outer += one;
	}
	REPEAT (1000)
		EXPECT(nested() == round_ + 2);
#endif
	REPEAT (1000) {
		long n = one;
		double x = (double)n;

		EXPECT(integers(n, n, n, n, n, n, n) == 28);
		EXPECT(floats(x, x, x, x, x, x, x, x) == 8);
		EXPECT(vector((widest){ 0 } + (float)x) == 4);
		EXPECT(large_result(round_).values[5] == round_);
		EXPECT(wide_integers((int)n, (long long)n << 40, (long long)n << 39) ==
		       (1LL << 39) + 1);
		EXPECT(long_floats(x, (float)x + 1, (float)x + 2) == 7);
#ifdef __i386__
		EXPECT(in_registers(n, 2 * n, 3 * n) == 14);
		EXPECT(in_mmx((two_ints){ n, 0 }, (two_ints){ 0, 2 * n }, (two_ints){ 4 * n, 0 }) ==
		       7);
#endif
		EXPECT(variadic((int)n, x) == 1);
		EXPECT(realigned(n, (struct big){ .values[5] = round_ }) == round_);
	}
	return 0;
}
