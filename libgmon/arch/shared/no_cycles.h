/* SPDX-License-Identifier: MIT */
/* For CPUs whose counter is left to the kernel, so that traces use the monotonic clock. */
#ifndef GMON_NO_CYCLES_H
#define GMON_NO_CYCLES_H

GMON_INLINE uint64_t gmon_cycles(void)
{
	return 0;
}

#endif
