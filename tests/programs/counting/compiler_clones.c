/* SPDX-License-Identifier: MIT */
/* GCC renames these functions: scale.constprop.0 and total.isra.0. */
#include "../work.h"

struct pair {
	long a, b, unused[8];
};
static volatile long sink;

FN void never_called(void)
{
	sink = -1;
}

static FN void scale(long by, long x)
{
	BURN_MS(10);
	sink += by * x;
}

static FN void total(const struct pair *pair)
{
	long sum = pair->a + pair->b;

	BURN_MS(10);
	sink += sum;
}

int main(void)
{
	REPEAT (10)
		scale(7, round_);
	REPEAT (10) {
		struct pair pair = { sink, round_, { 0 } };

		total(&pair);
	}
	return 0;
}
