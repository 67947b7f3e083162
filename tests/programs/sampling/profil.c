/* SPDX-License-Identifier: MIT */
/* Prints the counts that profil() gathers in half a second, then after it is off. */
#include <gmon.h>

#include "../work.h"

extern char __start_chosen[], __stop_chosen[];
static unsigned short bins[1000];

FN __attribute__((section("chosen"))) void in_range(void)
{
	BURN_MS(250);
}

FN void other(void)
{
	BURN_MS(100);
}

static void print_sum(void)
{
	unsigned sum = 0;

	REPEAT (1000)
		sum += bins[round_];
	printf("%u\n", sum);
}

int main(void)
{
	EXPECT(!profil(bins, (size_t)(__stop_chosen - __start_chosen), (size_t)__start_chosen,
		       65536));
	in_range();
	other();
	in_range();
	EXPECT(!profil(bins, 0, 0, 0));
	print_sum();
	in_range();
	print_sum();
	return 0;
}
