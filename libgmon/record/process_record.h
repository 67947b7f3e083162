/* SPDX-License-Identifier: MIT */
/* The process's chunk of the record, which has its totals. */
#ifndef GMON_RECORD_PROCESS_RECORD_H
#define GMON_RECORD_PROCESS_RECORD_H

#include "common/format/record.h"

/* Never NULL: until the record exists, the totals gather in private memory. */
extern struct gmon_process_chunk *_Atomic gmon_process_record;

/* For what threads and handlers change in the record at the same time. */
#define GMON_ADD(variable, amount) __atomic_fetch_add(&(variable), amount, __ATOMIC_RELAXED)

/* A forked child has no record until it has something to put there. */
bool gmon_record_exists(void);

/* Sets or clears a flag, from any thread. */
void gmon_process_record_flag(enum gmon_process_flag flag, bool on);

/*
 * Needs the record lock.  From now on the totals are kept in this chunk, or in private memory if
 * NULL.
 */
void gmon_process_record_move(struct gmon_process_chunk *chunk);

#endif
