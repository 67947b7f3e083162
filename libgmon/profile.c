/* SPDX-License-Identifier: MIT */
#include "profile.h"

#include <inttypes.h>

#include "arcs.h"
#include "classic.h"
#include "gates.h"
#include "message.h"
#include "modules.h"
#include "output.h"
#include "paths.h"
#include "record.h"
#include "sample/coverage.h"
#include "sample/sampler.h"
#include "settings.h"
#include "thread.h"
#include "totals.h"
#include "trace/process/process_trace.h"

static bool recording;

void gmon_profile_reset(bool was_closed)
{
	gmon_paths_init();
	gmon_record_restart(gmon_settings()->rate_hz, was_closed);
	gmon_arcs_select((struct gmon_range){ 0, UINTPTR_MAX });
	gmon_classic_reset();
	if (was_closed)
		gmon_trace_restart();
	gmon_ready_time_reset();
	gmon_coverage_reset();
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
		gmon_totals_flag(GMON_PROCESS_FINISHED, false);
	gmon_gates_count(on);
	gmon_sampler_record(on);
	gmon_coverage_record(on);
}

void gmon_profile_save(bool is_last)
{
	GMON_FOR_EACH_THREAD (thread)
		gmon_account_look_up_name(&thread->account, thread->tid);
	gmon_coverage_finish();
	gmon_totals_flag(GMON_PROCESS_FINISHED, true);
	gmon_trace_tend(NULL);
	if (is_last)
		gmon_trace_report();
	gmon_output_save(is_last);
}

void gmon_profile_abandon(void)
{
	recording = false;
	gmon_gates_count(false);
	gmon_sampler_record(false);
	gmon_paths_enter_child();
	gmon_trace_forget();
	gmon_record_abandon();
	gmon_classic_forget();
	gmon_ready_time_forget();
	gmon_coverage_reset();
}
