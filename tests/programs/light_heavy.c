/* SPDX-License-Identifier: MIT */
/* light has 10 calls and a quarter of the time; heavy has 10 and the rest. */
#include "work.h"

#ifndef LIGHT_MS
#define LIGHT_MS 5
#endif

#ifdef EDITED
FN void added(void)
{
	BURN_MS(1);
}
#endif

FN void light(void)
{
	BURN_MS(LIGHT_MS);
}

FN void heavy(void)
{
	BURN_MS(3 * LIGHT_MS);
}

int main(void)
{
	REPEAT (10)
		light();
	REPEAT (10)
		heavy();
	return 0;
}
