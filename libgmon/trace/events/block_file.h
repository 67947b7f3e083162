/* SPDX-License-Identifier: MIT */
/*
 * The file of full blocks, beside the live record.  It is written and never
 * mapped, which takes no page faults, and at exit it becomes the sealed record,
 * which saves a copy.  All of it needs the record lock.
 */
#ifndef GMON_TRACE_EVENTS_BLOCK_FILE_H
#define GMON_TRACE_EVENTS_BLOCK_FILE_H

#include "common/format/trace.h"

bool gmon_spool_is_ring(void);

/* Whether a whole block can be added.  The first time that none can, the user is told. */
bool gmon_spool_has_room(void);

/* The block has its checks. */
void gmon_spool_add(const struct gmon_block *block);

/* Gives the file another name, and opens that for writing.  Negative if it cannot. */
int gmon_spool_link(const char *path);

/* Leaves the file with the blocks, from GMON_SPOOL_START to *end.  Returns 0 or an error number. */
int gmon_spool_fill(int fd, uint64_t *end);

void gmon_spool_remove(void);

/* The next block starts a new file. */
void gmon_spool_forget(void);

#endif
