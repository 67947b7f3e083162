/* SPDX-License-Identifier: MIT */
/* Half of the time is in the C library, which also calls back. */
#include "../work.h"

static long comparisons;

FN void compute(void)
{
	BURN_MS(150);
}

FN void format(void)
{
	char text[400];

	FOR_MS(150)
	REPEAT (100)
		snprintf(text, sizeof(text), "%.40f", 1e194 / (double)(round_ + 3));
}

static int compare(const void *left, const void *right)
{
	comparisons++;
	return *(const char *)left - *(const char *)right;
}

int main(void)
{
	char letters[] = "the quick brown fox";

	compute();
	format();
	qsort(letters, sizeof(letters), 1, compare);
	printf("%ld\n", comparisons);
	return 0;
}
