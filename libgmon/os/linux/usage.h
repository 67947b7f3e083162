/* SPDX-License-Identifier: MIT */
/* What the runtime needs of getrusage. */
#ifndef GMON_OS_LINUX_USAGE_H
#define GMON_OS_LINUX_USAGE_H

#include <stdint.h>
#include <sys/resource.h>

struct gmon_usage {
	int64_t user_ns, system_ns;
	long sleeps, preemptions;
};

/* For RUSAGE_SELF, RUSAGE_THREAD or RUSAGE_CHILDREN.  All zero on failure. */
struct gmon_usage gmon_usage(int who);

#endif
