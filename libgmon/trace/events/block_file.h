/* SPDX-License-Identifier: MIT */
/*
 * The file of full blocks, beside the live record.  It is written and never mapped, which takes
 * no page faults.  At exit the final record is written around the blocks, which saves a copy.
 * All of it needs the record lock.
 */
#ifndef GMON_TRACE_EVENTS_BLOCK_FILE_H
#define GMON_TRACE_EVENTS_BLOCK_FILE_H

#include <stdbool.h>

#include "common/format/trace.h"

/* With GMON_TRACE_RING, new blocks overwrite the oldest. */
bool gmon_block_file_is_ring(void);

/* Whether a whole block can be added.  The first time that none can, the user is told. */
bool gmon_block_file_has_room(void);

/* The block must have its size and its checksums. */
void gmon_block_file_add(const struct gmon_block *block);

/* Gives the file a second name, and opens that for writing.  Returns -1 or less if it cannot. */
int gmon_block_file_link(const char *path);

/*
 * Sees to it that the open file has the blocks, from GMON_BLOCKS_START to *end.  They are copied
 * unless it is this file itself.  Returns 0 or an error number.
 */
int gmon_block_file_fill(int fd, uint64_t *end);

void gmon_block_file_remove(void);

/* Makes the next block start a new file. */
void gmon_block_file_forget(void);

#endif
