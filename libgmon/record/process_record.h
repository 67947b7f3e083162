/* SPDX-License-Identifier: MIT */
/* The process's chunk of the record, which has its totals. */
#ifndef GMON_RECORD_PROCESS_RECORD_H
#define GMON_RECORD_PROCESS_RECORD_H

#include "common/format/record.h"

/* Never NULL: until the record exists, the totals gather in private memory. */
extern struct gmon_process_chunk *_Atomic gmon_process_record;

/* For what threads and handlers change in the record at the same time. */
#define GMON_ADD(variable, amount) __atomic_fetch_add(&(variable), amount, __ATOMIC_RELAXED)

bool gmon_record_exists(void);
void gmon_process_record_flag(enum gmon_process_flag flag, bool on);

/* Needs the record lock.  Goes on in this chunk or, with NULL, in private memory. */
void gmon_process_record_move(struct gmon_process_chunk *chunk);

#endif
