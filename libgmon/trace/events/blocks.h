/* SPDX-License-Identifier: MIT */
/* Starts a lane's blocks, and hands the full ones to the spool. */
#ifndef GMON_TRACE_EVENTS_BLOCKS_H
#define GMON_TRACE_EVENTS_BLOCKS_H

#include "trace/thread/thread_trace.h"

/* Hook path.  Makes room for more events; fails in a child of vfork. */
bool gmon_blocks_turn(struct gmon_lane *lane);

/* The rest need the record lock. */

/* Each starts with the open calls, so that it can be read without those before it. */
void gmon_blocks_start(struct gmon_lane *lane);

/* For a lane whose thread has ended. */
void gmon_blocks_put_away(struct gmon_lane *lane);

/* A copy of a buffer that may be in use, with its checks; or NULL.  Valid until the next call. */
const struct gmon_block *gmon_blocks_copy(const struct gmon_block *buffer);

#endif
