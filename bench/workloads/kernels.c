/* SPDX-License-Identifier: MIT */
/*
 * Usage: kernels ROUNDS LENGTH CALLS.  Five functions, each bound by another part of the CPU, take
 * ROUNDS turns.  The work of a call of hash, and its calls, are given in percent.
 */
#include <stdint.h>
#include <stdlib.h>

#define KERNEL static __attribute__((noinline)) uint64_t

enum { STEPS = 20000000, CELLS = 1 << 16, CALLS = 100 };

static uint32_t cells[CELLS];
static volatile uint64_t sink;

KERNEL hash(uint64_t x, long steps)
{
	while (steps--)
		x = (x ^ x >> 29) * 0x9e3779b97f4a7c15 + 1;
	return x;
}

KERNEL chase(uint64_t x, long steps)
{
	while (steps--)
		x = cells[x % CELLS];
	return x;
}

KERNEL add(uint64_t x, long steps)
{
	while (steps--)
		x += cells[steps % CELLS] ^ cells[steps / 2 % CELLS];
	return x;
}

KERNEL divide(uint64_t x, long steps)
{
	double y = (double)(x % CELLS);

	while (steps--)
		y = 1 + 3 / (y + 1);
	return x + (uint64_t)y;
}

KERNEL branch(uint64_t x, long steps)
{
	while (steps--) {
		x = x * 6364136223846793005 + 1;
		if (x >> 63)
			sink = x;
	}
	return x;
}

int main(int argc, char **argv)
{
	long rounds = argc == 4 ? strtol(argv[1], NULL, 10) : 0;

	if (rounds < 1)
		return EXIT_FAILURE;

	long length = strtol(argv[2], NULL, 10), calls = strtol(argv[3], NULL, 10);
	long steps = STEPS / rounds;
	uint64_t x = 1;

	for (uint32_t i = 0; i < CELLS; i++)
		cells[i] = (i * 12345 + 1) % CELLS;
	while (rounds--) {
		for (long i = 0; i < calls; i++)
			x = hash(x, 3 * steps * length / 100 / CALLS);
		x = branch(divide(add(chase(x, steps / 2), 2 * steps), steps / 4), steps / 4);
	}
	sink = x;
	return EXIT_SUCCESS;
}
