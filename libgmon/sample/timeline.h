/* SPDX-License-Identifier: MIT */
/*
 * When the samples were taken, counted from the profile's start.  The list has an entry for every
 * period until it is full, and then for an even choice of them.
 */
#ifndef GMON_TIMELINE_H
#define GMON_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

/* Notes a sample.  The process's periods are numbered, and it has those from first on. */
void gmon_timeline_add(uint64_t first, uint64_t periods, uint32_t node, uint64_t time_ns,
		       bool is_tick);

void gmon_timeline_drop(void);

/* For the child of a fork. */
void gmon_timeline_forget(void);

#endif
