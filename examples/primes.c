/* SPDX-License-Identifier: MIT */
/* Counts primes in two ways, so that the profile has something to compare. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* An inlined function has no row of its own. */
#define NOINLINE __attribute__((noinline))

enum { LIMIT = 3000000 };

static NOINLINE bool is_prime(unsigned number)
{
	for (unsigned divisor = 2; divisor * divisor <= number; divisor++)
		if (number % divisor == 0)
			return false;
	return true;
}

static NOINLINE unsigned count_by_division(void)
{
	unsigned count = 0;

	for (unsigned number = 2; number < LIMIT; number++)
		count += is_prime(number);
	return count;
}

static NOINLINE void cross_out_multiples(bool *composite, unsigned prime)
{
	for (unsigned multiple = 2 * prime; multiple < LIMIT; multiple += prime)
		composite[multiple] = true;
}

static NOINLINE unsigned count_by_sieve(void)
{
	static bool composite[LIMIT];
	unsigned count = 0;

	for (unsigned number = 2; number < LIMIT; number++)
		if (!composite[number]) {
			cross_out_multiples(composite, number);
			count++;
		}
	return count;
}

int main(void)
{
	printf("primes below %d: %u by division, %u by sieve\n", LIMIT, count_by_division(),
	       count_by_sieve());
	return EXIT_SUCCESS;
}
