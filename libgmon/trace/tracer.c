/* SPDX-License-Identifier: MIT */
#include "trace/tracer.h"

#include "base/message.h"
#include "base/settings.h"
#include "record/process_record.h"
#include "record/threads.h"
#include "trace/events/block_file.h"
#include "trace/events/calibration.h"
#include "trace/events/plugin.h"
#include "trace/libc_calls.h"
#include "trace/sites/site_table.h"
#include "trace/thread_start.h"

void gmon_tracer_after_open(void)
{
	gmon_plugin_load();
}

void gmon_tracer_after_close(void)
{
	gmon_plugin_finish();
}

/* A profile that is opened again drops all events. */
void gmon_tracer_restart(void)
{
	if (!gmon_trace)
		return;
	gmon_block_file_forget();
	gmon_trace_next_epoch();
	GMON_FOR_EACH_THREAD (entry)
		if (entry->trace)
			gmon_thread_trace_set_limits(entry->trace);
}

static void warn_of_unused_settings(void)
{
	gmon_trace_warn_if_missing();
	if (!gmon_trace)
		return;
	gmon_sites_report_unmatched();
	gmon_filter_report_unmatched();
	if (gmon_settings()->trace.libc_groups && !gmon_libc_has_wrappers())
		gmon_message(
			"GMON_TRACE_LIBC needs a dynamic executable that is linked with gmon-cc --trace");
}

void gmon_tracer_save(bool is_last)
{
	gmon_trace_refresh();
	/* A forked child leaves the warnings to its parent. */
	if (is_last && !(gmon_process_record->flags & GMON_PROCESS_FORKED))
		warn_of_unused_settings();
}

void gmon_tracer_fork_child(void)
{
	gmon_trace_forget_thread();
	gmon_trace_forget();
	gmon_block_file_forget();
	gmon_site_table_forget();
}

void gmon_tracer_unload(struct gmon_range code)
{
	gmon_site_table_unload(code);
	gmon_walk_unload(code);
}

void gmon_tracer_sample(uintptr_t sp, uint64_t cpu_ns)
{
	struct gmon_thread_trace *thread = gmon_trace_hidden();

	if (!thread)
		return;

	uint64_t ticks = gmon_ticks();

	gmon_buffer_sample(&thread->buffer, thread->clock.now.ticks, cpu_ns);
	if (thread->queue.holder || !ticks)
		return;
	gmon_thread_clock_sample(&thread->clock, ticks);
	gmon_open_calls_sample(&thread->calls, sp, ticks);
}

void gmon_tracer_sample_recorded(uint64_t periods, uint64_t profiler_periods, uint64_t period_ns)
{
	if (gmon_trace_hidden())
		gmon_calibration_sample(gmon_trace_hidden(), periods, profiler_periods, period_ns);
}
