/* SPDX-License-Identifier: MIT */
/* All the work is in main. */
#include "../work.h"

int main(void)
{
	BURN_MS(150);
	return 0;
}
