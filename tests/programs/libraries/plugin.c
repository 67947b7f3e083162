/* SPDX-License-Identifier: MIT */
/* A library.  -DINNER=NAME makes another with the same code at the same offsets. */
#include "../work.h"

#ifndef INNER
#define INNER inner
#endif

FN void INNER(void)
{
	BURN_MS(1);
}

void plugin_run(int rounds)
{
	REPEAT (rounds)
		INNER();
	KEEP();
}

FN void unloading(void)
{
	KEEP();
}

__attribute__((destructor)) static void at_unload(void)
{
	unloading();
	KEEP();
}
