/* SPDX-License-Identifier: MIT */
/* The native half of Spin.java.  It uses neither argument, and so needs no jni.h. */
#include "../work.h"

FN void in_library(void)
{
	BURN_MS(10);
}

void Java_Spin_run(void *environment, void *type)
{
	(void)environment;
	(void)type;
	in_library();
	KEEP();
}
