/* SPDX-License-Identifier: MIT */
/* Has a function in a section that the linker is told to put far away. */
#include "../work.h"

FN __attribute__((section(".far"))) static void distant(void)
{
	BURN_MS(90);
}

FN static void near(void)
{
	BURN_MS(30);
}

int main(void)
{
	for (volatile int round = 0; round < 3; round++) {
		distant();
		near();
	}
	return 0;
}
