/* SPDX-License-Identifier: MIT */
/* light has 10 calls and a quarter of the time; heavy has 10 and the rest. */
#include "../work.h"

#ifdef EDITED
FN void added(void)
{
	BURN_MS(1);
}
#endif

FN void light(void)
{
	BURN_MS(5);
}

FN void heavy(void)
{
	BURN_MS(15);
}

int main(void)
{
	REPEAT (10)
		light();
	REPEAT (10)
		heavy();
	return 0;
}
