/* SPDX-License-Identifier: MIT */
/* To preload into gmon-run: its decoder crashes if CRASH is set, and otherwise never ends. */
#include <unistd.h>

#include "../work.h"

int cs_open(void);

int cs_open(void)
{
	if (getenv("CRASH"))
		abort();
	fputs("planning\n", stderr);
	for (;;)
		pause();
}
