/* SPDX-License-Identifier: MIT */
/* An old program calls monitor(), though the startup object already has. */
#include <mon.h>

#include "../work.h"

extern int etext;
static WORD counters[65536];

FN void before(void)
{
	BURN_MS(40);
}

FN void wanted(void)
{
	BURN_MS(15);
}

FN void after(void)
{
	BURN_MS(40);
}

int main(void)
{
	before();
	monitor((int (*)())2, (int (*)()) & etext, counters, 65536, 20);
	REPEAT (10)
		wanted();
	monitor((int (*)())0, (int (*)())0, 0, 0, 0);
	after();
	exit(0);
}
