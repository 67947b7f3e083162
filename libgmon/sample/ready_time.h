/* SPDX-License-Identifier: MIT */
/*
 * The time for which threads were ready to run but had no CPU, from the scheduler's statistics.
 * Those go with the thread, so they are read as it ends, or else when the profile is saved.
 */
#ifndef GMON_READY_TIME_H
#define GMON_READY_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* For one entry of the list of threads, and all the threads that have had it. */
struct gmon_ready_time {
	uint64_t started_ns; /* when its present thread was asked for, or 0 */
	uint64_t earlier_ns, present_ns;
};

/* Hook path.  For a thread that takes the entry over. */
void gmon_ready_time_inherit(struct gmon_ready_time *time);

/* For a thread that is ending. */
void gmon_ready_time_end_thread(void);

/* These need the record lock.  The second fails if the kernel does not say. */
void gmon_ready_time_reset(void);
bool gmon_ready_time_since_reset(uint64_t *ready_ns);

/* For the child of a fork, whose statistics start from 0. */
void gmon_ready_time_forget(void);

#endif
