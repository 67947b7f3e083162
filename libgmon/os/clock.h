/* SPDX-License-Identifier: MIT */
/* The system's clocks, in nanoseconds.  Each gives 0 if it cannot be read.  All hook path. */
#ifndef GMON_OS_CLOCK_H
#define GMON_OS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#define GMON_NS_PER_SECOND 1000000000L

/* The time since 1970. */
uint64_t gmon_real_time_ns(void);

/* These never go back.  The raw clock is never slewed, so it keeps pace with the CPU clocks. */
uint64_t gmon_monotonic_ns(void);
uint64_t gmon_raw_monotonic_ns(void);

/* The CPU time of the calling thread, and of all threads. */
uint64_t gmon_thread_cpu_ns(void);
uint64_t gmon_process_cpu_ns(void);

/* The monotonic clock, without a system call where gmon_fast_clock_start has found a way. */
uint64_t gmon_fast_monotonic_ns(void);

/* These two are not hook path, and need the record lock. */
void gmon_fast_clock_start(void);

/* Whether gmon_cycles may be called, and counts at one constant rate on all CPUs. */
bool gmon_cycles_are_sound(void);

#endif
