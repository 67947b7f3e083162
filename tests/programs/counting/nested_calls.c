/* SPDX-License-Identifier: MIT */
/* A quick run: main calls outer 3 times, which calls inner twice each time. */
#include "../work.h"

FN void inner(void)
{
	KEEP();
}

FN void outer(void)
{
	inner();
	inner();
	KEEP();
}

FN void unused(void)
{
	KEEP();
}

int main(int argc, char **argv)
{
	REPEAT (3)
		outer();
	return argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
}
