/* SPDX-License-Identifier: MIT */
/* The one file that names the collectors: their table, and the exported calls that they serve. */
#include "control.h"
#include "count/counter.h"
#include "os/runtime_instance.h"
#include "record/collector.h"
#include "sample/sampler.h"
#include "trace/hooks.h"
#include "trace/tracer.h"

const struct gmon_collector *const gmon_collectors[] = {
	&gmon_counter,
	&gmon_sampler,
	&gmon_tracer,
	NULL,
};

static void set_profil(const struct gmon_profil_buffer *buffer)
{
	struct gmon_profil_buffer copy = *buffer;

	gmon_control_run(gmon_sampler_set_profil, &copy);
}

const struct gmon_api gmon_own_api = {
	.open = gmon_control_open,
	.pause = gmon_control_pause,
	.close = gmon_control_close,
	.select = gmon_control_select,
	.profil = set_profil,
	.pause_trace = gmon_tracer_pause,
	.mark_trace = gmon_trace_add_mark,
	.change_action = gmon_change_signal_action,
};
