/* SPDX-License-Identifier: MIT */
/* The hooks disturb none of Clang's other calling conventions.  It prints a sum for each. */
#include "../work.h"

#define TWELVE(f, x)                                                                               \
	f((x) + 1, (x) + 2, (x) + 3, (x) + 4, (x) + 5, (x) + 6, (x) + 7, (x) + 8, (x) + 9,         \
	  (x) + 10, (x) + 11, (x) + 12)

/* The first call misses the table, and the later ones hit. */
#define CONVENTION(name)                                                                           \
	FN __attribute__((name)) long by_##name(long a, long b, long c, long d, long e, long f,    \
						long g, long h, long i, long j, long k, long l)    \
	{                                                                                          \
		KEEP();                                                                            \
		return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i +         \
		       10 * j + 11 * k + 12 * l;                                                   \
	}                                                                                          \
	static void try_##name(void)                                                               \
	{                                                                                          \
		long sum = 0;                                                                      \
                                                                                                   \
		for (volatile long turn = 0; turn < 3; turn++)                                     \
			sum += TWELVE(by_##name, turn);                                            \
		printf(#name " %ld\n", sum);                                                       \
	}

#if __has_attribute(preserve_none)
CONVENTION(preserve_none)
#else
#define try_preserve_none()
#endif
CONVENTION(preserve_most)
CONVENTION(preserve_all)
CONVENTION(regcall)
CONVENTION(swiftcall)
CONVENTION(ms_abi)

int main(void)
{
	try_preserve_none();
	try_preserve_most();
	try_preserve_all();
	try_regcall();
	try_swiftcall();
	try_ms_abi();
	return 0;
}
