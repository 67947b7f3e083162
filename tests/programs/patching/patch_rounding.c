/* SPDX-License-Identifier: MIT */
/* Prints what the functions of patch_rounding.S give, if this CPU can run them. */
#include <stdio.h>

double rounds_and_returns(double a, double b);
double rounds_and_adds(double a, double b, long *count);
double rounds_in_a_loop(double a, double b);
double reads_by_rip(double a, double b);

int main(void)
{
	long count = 0xffffffff;

	if (!__builtin_cpu_supports("avx512f"))
		return 0;
	printf("%a %a\n", rounds_and_returns(1, 0x1p-60), rounds_and_adds(1, -0x1p-60, &count));
	printf("%a %a %lx\n", rounds_in_a_loop(1, 2), reads_by_rip(1, 2), count);
	return 0;
}
