/* SPDX-License-Identifier: MIT */
#include "profile.h"

#include <inttypes.h>

#include "base/message.h"
#include "base/settings.h"
#include "count/arcs.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/paths.h"
#include "record/process_record.h"
#include "record/record.h"
#include "record/threads.h"
#include "sample/sampler.h"
#include "sample/unsampled_time.h"
#include "trace/process/process_trace.h"
#include "trace/tracer.h"
#include "write/classic.h"
#include "write/output.h"

static bool recording;

void gmon_profile_reset(bool was_closed)
{
	gmon_paths_init();
	gmon_record_restart(gmon_settings()->rate_hz, was_closed);
	gmon_arcs_select((struct gmon_range){ 0, UINTPTR_MAX });
	gmon_classic_reset();
	if (was_closed)
		gmon_tracer_restart();
	gmon_ready_time_reset();
	gmon_unsampled_time_reset();
}

static bool ends_in_library(struct gmon_range range)
{
	return range.low < range.high && gmon_record_ensure() &&
	       (gmon_module_at(range.low) || gmon_module_at(range.high - 1));
}

void gmon_profile_select(struct gmon_range range, bool is_filter)
{
	if (is_filter)
		gmon_arcs_select(range);
	if (!gmon_classic_cover(range, is_filter) && !ends_in_library(range))
		gmon_message("the range 0x%" PRIxPTR " to 0x%" PRIxPTR " holds no code; "
			     "give run-time addresses, the lower one first",
			     range.low, range.high);
}

void gmon_profile_record(bool on)
{
	gmon_trace_set_paused(GMON_PAUSED_WITH_PROFILE, !on);
	if (on == recording)
		return;
	recording = on;
	if (on)
		gmon_process_record_flag(GMON_PROCESS_FINISHED, false);
	gmon_hooks_count(on);
	gmon_sampler_record(on);
	gmon_unsampled_time_record(on);
}

void gmon_profile_save(bool is_last)
{
	GMON_FOR_EACH_THREAD (thread)
		gmon_thread_record_look_up_name(&thread->record, thread->tid);
	gmon_unsampled_time_finish();
	gmon_process_record_flag(GMON_PROCESS_FINISHED, true);
	gmon_tracer_save(is_last);
	gmon_output_save(is_last);
}

void gmon_profile_abandon(void)
{
	recording = false;
	gmon_hooks_count(false);
	gmon_sampler_record(false);
	gmon_paths_enter_child();
	gmon_tracer_fork_child();
	gmon_record_abandon();
	gmon_classic_forget();
	gmon_ready_time_forget();
	gmon_unsampled_time_reset();
}
