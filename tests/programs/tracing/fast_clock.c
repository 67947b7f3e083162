/* SPDX-License-Identifier: MIT */
/* To be preloaded: makes any work long, as each look at the clock takes 30 ms. */
#include <time.h>

int clock_gettime(clockid_t clock, struct timespec *time)
{
	static long ms;

	(void)clock;
	ms += 30;
	*time = (struct timespec){ ms / 1000, ms % 1000 * 1000000 };
	return 0;
}
