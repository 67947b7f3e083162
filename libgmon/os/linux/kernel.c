/* SPDX-License-Identifier: MIT */
#include "os/linux/kernel.h"

#include "os/clock.h"
#include "os/valgrind.h"

GMON_HOOK_PATH uint64_t gmon_nanoseconds(gmon_timespec time)
{
	return (uint64_t)time.tv_sec * GMON_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

GMON_HOOK_PATH uint64_t gmon_clock_ns(clockid_t clock)
{
	gmon_timespec now;

	now.tv_sec = 0;
	now.tv_nsec = 0;
	GMON_SYSCALL(clock_gettime, clock, &now, 0, 0);
	return gmon_nanoseconds(now);
}

GMON_HOOK_PATH long gmon_map(void *start, size_t size, int rights, int flags, int fd,
			     uint64_t offset)
{
	long result = gmon_sys_mmap((long)start, (long)size, rights, flags, fd, offset);

	if (!gmon_syscall_failed(result))
		gmon_valgrind_ignore_races((void *)result, size);
	return result;
}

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
