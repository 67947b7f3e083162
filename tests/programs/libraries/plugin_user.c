/* SPDX-License-Identifier: MIT */
/* Linked with plugin.c's library, which does three quarters of the work. */
#include <mon.h>

#include "../work.h"

void plugin_run(int rounds);

FN void local_work(void)
{
	BURN_MS(10);
}

/* With an argument, only this is profiled. */
FN __attribute__((section("chosen"))) void use_library(void)
{
	REPEAT (10)
		plugin_run(30);
	KEEP();
}

extern char __start_chosen[], __stop_chosen[];

int main(int argc, char **argv)
{
	(void)argv;
	if (argc > 1)
		monitor((int (*)())__start_chosen, (int (*)())__stop_chosen, NULL, 0, 0);
	REPEAT (10)
		local_work();
	use_library();
	return 0;
}
