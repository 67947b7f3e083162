/* SPDX-License-Identifier: MIT */
#include "os/linux/usage.h"

#include "os/clock.h"
#include "os/linux/kernel.h"

/* The kernel's struct rusage, which libc's is not where time_t is wider than a long. */
struct kernel_usage {
	struct kernel_time {
		long seconds, microseconds;
	} user, system;
	long other_counts[12], voluntary_switches, involuntary_switches;
};

static int64_t nanoseconds(struct kernel_time time)
{
	return (int64_t)time.seconds * GMON_NS_PER_SECOND + time.microseconds * 1000;
}

struct gmon_usage gmon_usage(int who)
{
	struct kernel_usage usage = { 0 };

	GMON_SYSCALL(getrusage, who, &usage, 0, 0);
	return (struct gmon_usage){ nanoseconds(usage.user), nanoseconds(usage.system),
				    usage.voluntary_switches, usage.involuntary_switches };
}
