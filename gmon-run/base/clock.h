/* SPDX-License-Identifier: MIT */
/* The clock that records tell the time by. */
#ifndef GMON_RUN_BASE_CLOCK_H
#define GMON_RUN_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t nanoseconds_since_1970(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
