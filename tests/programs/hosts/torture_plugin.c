/* SPDX-License-Identifier: MIT */
/* Built twice, with -DNAME=first and -DNAME=second, so two builds take turns at one address. */
#include "../work.h"

#ifndef NAME
#define NAME first
#endif

void NAME(void (*callback)(void));

FN void NAME(void (*callback)(void))
{
	callback();
	KEEP();
}
