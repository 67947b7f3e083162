/* SPDX-License-Identifier: MIT */
#include "trace/thread/current_trace.h"

const struct gmon_thread_room gmon_trace_room = { sizeof(struct gmon_thread_trace *) };

GMON_THREAD_LOCAL struct gmon_thread_trace *gmon_current_trace;

static GMON_THREAD_LOCAL struct {
	struct gmon_thread_trace *hidden;
	uint64_t hidden_at_ticks;
	unsigned runtime_depth;
	bool is_stopped;
} own;

GMON_HOOK_PATH void gmon_trace_enter_runtime(void)
{
	if (gmon_current_trace)
		gmon_trace_stop_if_shared();
	if (own.runtime_depth++)
		return;
	own.hidden = gmon_current_trace;
	gmon_current_trace = NULL;
	if (own.hidden)
		own.hidden_at_ticks = gmon_ticks();
}

GMON_HOOK_PATH void gmon_trace_leave_runtime(void)
{
	struct gmon_thread_trace *thread = gmon_trace_hidden();

	if (thread) {
		uint64_t ticks = gmon_ticks();

		if (ticks > own.hidden_at_ticks)
			gmon_thread_clock_add_overhead(&thread->clock, ticks - own.hidden_at_ticks);
	}
	gmon_current_trace = thread;
	own.runtime_depth--;
}

GMON_HOOK_PATH struct gmon_thread_trace *gmon_trace_hidden(void)
{
	return own.runtime_depth == 1 && !own.is_stopped ? own.hidden : NULL;
}

GMON_HOOK_PATH bool gmon_trace_stop_if_shared(void)
{
	if (!gmon_is_intruder())
		return false;
	gmon_trace_stop_thread(false);
	gmon_trace_flag(GMON_TRACE_SHARED_STORAGE);
	return true;
}

GMON_HOOK_PATH bool gmon_trace_may_start_thread(void)
{
	return !own.is_stopped && !gmon_trace_stop_if_shared() && !own.runtime_depth;
}

GMON_HOOK_PATH void gmon_trace_stop_thread(bool may_start_again)
{
	own.is_stopped = !may_start_again;
	gmon_current_trace = own.hidden = NULL;
}
