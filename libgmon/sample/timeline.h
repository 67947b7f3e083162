/* SPDX-License-Identifier: MIT */
/* When the samples were taken: all of them at first, and then an even choice. */
#ifndef GMON_TIMELINE_H
#define GMON_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

/* The periods are numbered from first on.  The time is since the profile opened. */
void gmon_timeline_add(uint64_t first, uint64_t periods, uint32_t node, uint64_t time_ns,
		       bool is_tick);

void gmon_timeline_drop(void);

/* For the child of a fork. */
void gmon_timeline_forget(void);

#endif
