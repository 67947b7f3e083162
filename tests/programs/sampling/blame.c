/* SPDX-License-Identifier: MIT */
/* Time in code that has no symbol of its own, or not the expected one. */
#include "../work.h"

static volatile int sink, is_bad = 1;

FN __attribute__((cold)) void complain(void)
{
	sink++;
}

/* GCC moves the branch out to parse.cold. */
FN void parse(void)
{
	if (is_bad) {
		complain();
		BURN_MS(20);
	}
	sink++;
}

static void cold_split(void)
{
	REPEAT (10)
		parse();
}

FN void scan(void)
{
	REPEAT (100000000)
		sink = (int)labs(round_);
}

FN void visible(void)
{
	sink++;
}

static FN void hidden(void)
{
	BURN_MS(10);
}

static void locals(void)
{
	visible();
	REPEAT (20)
		hidden();
}

static inline __attribute__((always_inline)) void kernel(void)
{
	BURN_MS(150);
}

FN void driver(void)
{
	BURN_MS(50);
	kernel();
}

static void inlining(void)
{
	REPEAT (2)
		driver();
}

FN void solve(void)
{
#pragma omp parallel num_threads(2)
	BURN_MS(100);
}

FN void tick(void)
{
	KEEP();
}

static void many_calls(void)
{
	REPEAT (1000000)
		tick();
	REPEAT (15)
		hidden();
}

int main(int argc, char **argv)
{
	SCENARIO(cold_split);
	SCENARIO(scan);
	SCENARIO(locals);
	SCENARIO(inlining);
	SCENARIO(solve);
	SCENARIO(many_calls);
	return 1;
}
