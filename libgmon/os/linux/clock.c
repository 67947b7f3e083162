/* SPDX-License-Identifier: MIT */
#include "os/clock.h"

#include "os/linux/kernel.h"

GMON_HOOK_PATH uint64_t gmon_real_time_ns(void)
{
	return gmon_clock_ns(CLOCK_REALTIME);
}

GMON_HOOK_PATH uint64_t gmon_monotonic_ns(void)
{
	return gmon_clock_ns(CLOCK_MONOTONIC);
}

GMON_HOOK_PATH uint64_t gmon_raw_monotonic_ns(void)
{
	return gmon_clock_ns(CLOCK_MONOTONIC_RAW);
}

GMON_HOOK_PATH uint64_t gmon_thread_cpu_ns(void)
{
	return gmon_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

GMON_HOOK_PATH uint64_t gmon_process_cpu_ns(void)
{
	return gmon_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}
