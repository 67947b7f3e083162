/* SPDX-License-Identifier: MIT */
/* The process's chunk of the record, which has its totals. */
#ifndef GMON_TOTALS_H
#define GMON_TOTALS_H

#include "common/format/record.h"

/* Never NULL: until the record exists, the totals gather in private memory. */
extern struct gmon_process_chunk *_Atomic gmon_process;

/* For what threads and handlers change in the record at the same time. */
#define GMON_ADD(variable, amount) __atomic_fetch_add(&(variable), amount, __ATOMIC_RELAXED)

bool gmon_totals_are_recorded(void);
void gmon_totals_flag(enum gmon_process_flag flag, bool on);

/* Needs the latch.  Goes on in this chunk or, with NULL, in private memory. */
void gmon_totals_move(struct gmon_process_chunk *chunk);

#endif
