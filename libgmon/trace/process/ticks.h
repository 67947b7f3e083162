/* SPDX-License-Identifier: MIT */
/* The clock of the time stamps. */
#ifndef GMON_TRACE_PROCESS_TICKS_H
#define GMON_TRACE_PROCESS_TICKS_H

#include "arch.h"
#include "common/annotate.h"
#include "common/format/trace.h"

extern GMON_HIDDEN enum gmon_trace_clock gmon_ticks_clock;

/* Needs the record lock.  Cycles give way to the monotonic clock where they cannot be trusted. */
void gmon_ticks_choose(enum gmon_trace_clock wanted);

/* The rest is hook path. */

uint64_t gmon_ticks_of_other_clock(void);

GMON_INLINE uint64_t gmon_ticks(void)
{
	return gmon_ticks_clock == GMON_TICKS_CYCLES ? gmon_cycles() : gmon_ticks_of_other_clock();
}

/* A time on both clocks. */
struct gmon_instant {
	uint64_t ticks, ns;
};

struct gmon_instant gmon_ticks_instant(void);

/* As in struct gmon_trace_chunk.  It gets more exact as the start gets older. */
uint64_t gmon_ticks_length(struct gmon_instant start);

#endif
