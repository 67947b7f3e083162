/* SPDX-License-Identifier: MIT */
/* First arguments that a hook must not take for return addresses. */
#include "../work.h"

static volatile long sink;

FN void takes_number(long number)
{
	sink = number;
}

FN void takes_function(void (*function)(long))
{
	sink = (long)function;
}

int main(void)
{
	void (*volatile function)(long) = takes_number;

	REPEAT (20000)
		takes_number(10000 - round_);
	takes_function(function);
	return 0;
}
