/* SPDX-License-Identifier: MIT */
/* Makes as many calls, all from one place, as each line of its input says. */
#include "../work.h"

FN void tick(void)
{
	KEEP();
}

int main(void)
{
	char line[32];

	while (fgets(line, sizeof(line), stdin)) {
		REPEAT (strtol(line, NULL, 10))
			tick();
		puts("done");
		fflush(stdout);
	}
	return 0;
}
