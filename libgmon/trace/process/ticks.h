/* SPDX-License-Identifier: MIT */
/* The clock of the trace's time stamps, whose unit is the *tick*: a CPU cycle or a nanosecond. */
#ifndef GMON_TRACE_PROCESS_TICKS_H
#define GMON_TRACE_PROCESS_TICKS_H

#include "arch.h"
#include "common/format/trace.h"
#include "os/clock.h"

/* A thread's time, with how much of all the time before it was not the program's work. */
struct gmon_moment {
	uint64_t ticks, overhead_ticks, waited_ns;
};

extern GMON_HIDDEN enum gmon_trace_clock gmon_ticks_clock;

/* Hook path.  Returns 0 in a trace without time stamps. */
GMON_INLINE uint64_t gmon_ticks(void)
{
	if (__builtin_expect(gmon_ticks_clock == GMON_TICKS_CYCLES, true))
		return gmon_cycles();
	return gmon_ticks_clock ? gmon_fast_monotonic_ns() : 0;
}

/* The rest need the record lock. */

/* Cycles give way to the monotonic clock where they cannot be trusted. */
void gmon_ticks_choose(enum gmon_trace_clock wanted);

/* Returns the tick_length of struct gmon_trace_chunk.  It gets more exact as time goes on. */
uint64_t gmon_ticks_length(void);

#endif
