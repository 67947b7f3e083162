/* SPDX-License-Identifier: MIT */
/* Code in three sections that call each other, for a linker to put in segments of their own. */
#include "../work.h"

static volatile int calls;

FN void near_leaf(void)
{
	calls++;
}

FN __attribute__((section(".far"))) void far_middle(void)
{
	near_leaf();
	near_leaf();
	KEEP();
}

FN __attribute__((section(".farther"))) void farther_top(void)
{
	REPEAT (3)
		far_middle();
}

int main(void)
{
	REPEAT (5)
		farther_top();
	return calls != 30;
}
