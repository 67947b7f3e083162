/* SPDX-License-Identifier: MIT */
/* While the runtime is at work in a thread, nothing is traced, and the time is its own. */
#ifndef GMON_TRACE_THREAD_RUNTIME_WORK_H
#define GMON_TRACE_THREAD_RUNTIME_WORK_H

#include <stdbool.h>
#include <stdint.h>

struct gmon_suspension {
	struct gmon_lane *lane; /* or NULL */
	uint64_t start_ticks;
};

/* All hook path.  Signals are blocked in between. */
struct gmon_suspension gmon_trace_suspend(void);
void gmon_trace_unsuspend(struct gmon_suspension suspension);
bool gmon_trace_is_suspended(void);

#endif
