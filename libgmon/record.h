/* SPDX-License-Identifier: MIT */
/* The life of the process's record, and its totals. */
#ifndef GMON_RECORD_H
#define GMON_RECORD_H

#include "launch.h"
#include "record_format.h"

/* Never NULL: until the record exists, the totals gather in private memory. */
extern struct gmon_process_chunk *_Atomic gmon_process;

/* For what threads and handlers change in the record at the same time. */
#define GMON_ADD(variable, amount) __atomic_fetch_add(&(variable), amount, __ATOMIC_RELAXED)

bool gmon_record_exists(void);
void gmon_record_flag(enum gmon_process_flag flag, bool on);

/* The rest need the latch. */

/* Makes it empty, and gives it a live file if it was closed.  Recording must be off. */
void gmon_record_restart(unsigned rate_hz, bool was_closed);

/* Fails when memory runs out. */
bool gmon_record_ensure(void);

/* For the child of a fork, which has no record until it has something to put there. */
void gmon_record_abandon(void);

/* Before the first profile opens: makes the process one of a launcher's run. */
void gmon_record_join(const struct gmon_launch *launch);

#endif
