/* SPDX-License-Identifier: MIT */
/* Counting a call disturbs no way of passing arguments.  Needs -mavx2. */
#include <stdarg.h>

#include "work.h"

typedef double four_doubles __attribute__((vector_size(32)));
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

FN double vector(four_doubles v)
{
	return v[0] + v[1] + v[2] + v[3];
}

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
		EXPECT(vector((four_doubles){ x, x, x, x }) == 4);
		EXPECT(variadic((int)n, x) == 1);
		EXPECT(realigned(n, (struct big){ .values[5] = round_ }) == round_);
	}
	return 0;
}
