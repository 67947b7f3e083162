/* SPDX-License-Identifier: MIT */
/* Starts the blocks of a thread's buffer, and hands the full ones to the block file. */
#ifndef GMON_TRACE_EVENTS_BLOCKS_H
#define GMON_TRACE_EVENTS_BLOCKS_H

#include "trace/thread/thread_trace.h"

/* Hook path.  Writes the buffer out and starts the next block.  Fails in a child of vfork. */
bool gmon_blocks_next(struct gmon_thread_trace *thread);

/* The rest need the record lock. */

/* A block starts with a list of the open calls, so that it can be read without those before it. */
void gmon_blocks_start(struct gmon_thread_trace *thread);

void gmon_blocks_write_out(const struct gmon_event_buffer *buffer);

/*
 * Returns a finished copy of a block that its thread may still be adding to, or NULL if it has no
 * events.  The copy is valid until the next call.
 */
const struct gmon_block *gmon_blocks_copy(const struct gmon_block *block);

#endif
