/* SPDX-License-Identifier: MIT */
/* Brief functions with frames of many shapes, so that samples fall in prologues and epilogues. */
#include <stdarg.h>

#include "../work.h"

static volatile long sink;

FN long leaf(long x)
{
	return x * x + sink;
}

FN double with_floats(double a, double b)
{
	double sum = a * (double)leaf(1);

	return sum + b * (double)leaf(2) + a;
}

FN long with_large_frame(long x)
{
	volatile char room[9000];

	room[x & 7] = 1;
	return leaf(x) + room[x & 7];
}

FN long with_variable_frame(long x)
{
	volatile char room[(x & 63) + 1];

	room[0] = 1;
	return with_large_frame(x) + room[0];
}

FN long with_variadic(int count, ...)
{
	va_list rest;

	va_start(rest, count);

	long sum = leaf(va_arg(rest, long)) + count;

	va_end(rest);
	return sum;
}

FN long with_switch(long x)
{
	switch (x & 7) {
	case 0:
		return leaf(x) + 1;
	case 1:
		return (long)with_floats((double)x, 2);
	case 2:
		return with_variadic(1, x) * 3;
	case 3:
		return with_variable_frame(x) - x;
	case 4:
		return sink;
	case 5:
		return leaf(leaf(x)) ^ x;
	default:
		return 7;
	}
}

static int compare(const void *left, const void *right)
{
	return (int)(with_switch(*(const long *)left) % 3 - *(const long *)right % 3);
}

FN void through_libc(void)
{
	long numbers[] = { 5, 3, 8, 1, 2, 0, 4 };

	qsort(numbers, sizeof(numbers) / sizeof(*numbers), sizeof(*numbers), compare);
	sink = *numbers;
}

#ifndef RUN_MS
#define RUN_MS 1500
#endif

int main(void)
{
	while (cpu_us() < 1000L * RUN_MS)
		REPEAT (1000) {
			sink = with_switch(round_) & 1;
			if (round_ % 64 == 0)
				through_libc();
		}
	return 0;
}
