/* SPDX-License-Identifier: MIT */
/* With -DLIBRARY a library that calls back 7 times; without, its user. */
#include "../work.h"

void call_back(void (*function)(void));

#ifdef LIBRARY
void call_back(void (*function)(void))
{
	REPEAT (7)
		function();
}
#else
static void callback(void)
{
	KEEP();
}

int main(void)
{
	call_back(callback);
	return 0;
}
#endif
