/* SPDX-License-Identifier: MIT */
/* Usage: tiny_calls ROUNDS THREADS.  Each thread makes 8 trivial calls a round. */
#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 8 };

#define TINY(n)                                                                                    \
	unsigned long f##n(unsigned long x);                                                       \
	__attribute__((noinline)) unsigned long f##n(unsigned long x)                              \
	{                                                                                          \
		return x * 3 + (n);                                                                \
	}

TINY(0)
TINY(1)
TINY(2)
TINY(3)
TINY(4)
TINY(5)
TINY(6)
TINY(7)

static long rounds;
static volatile unsigned long sink;

static void *run(void *unused)
{
	unsigned long x = 1;

	for (long left = rounds; left > 0; left--)
		x = f7(f6(f5(f4(f3(f2(f1(f0(x))))))));
	sink = x;
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t others[MOST_THREADS];
	long threads = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (threads < 1 || threads > MOST_THREADS)
		return EXIT_FAILURE;
	rounds = strtol(argv[1], NULL, 10);
	for (long i = 1; i < threads; i++)
		if (pthread_create(&others[i], NULL, run, NULL))
			return EXIT_FAILURE;
	run(NULL);
	for (long i = 1; i < threads; i++)
		pthread_join(others[i], NULL);
	return EXIT_SUCCESS;
}
