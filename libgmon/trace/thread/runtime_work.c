/* SPDX-License-Identifier: MIT */
#include "trace/thread/runtime_work.h"

#include "trace/thread/thread_clock.h"

static GMON_THREAD_LOCAL unsigned count;

GMON_HOOK_PATH struct gmon_suspension gmon_trace_suspend(void)
{
	struct gmon_suspension suspension = { gmon_own_lane, 0 };

	count++;
	gmon_own_lane = NULL;
	if (suspension.lane)
		suspension.start_ticks = gmon_ticks();
	return suspension;
}

GMON_HOOK_PATH void gmon_trace_unsuspend(struct gmon_suspension suspension)
{
	uint64_t end_ticks = suspension.lane ? gmon_ticks() : 0;

	if (end_ticks > suspension.start_ticks)
		gmon_gap_add_own(suspension.lane, end_ticks - suspension.start_ticks);
	gmon_own_lane = suspension.lane;
	count--;
}

GMON_HOOK_PATH bool gmon_trace_is_suspended(void)
{
	return count;
}
