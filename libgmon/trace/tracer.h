/* SPDX-License-Identifier: MIT */
/* The collector that traces the entry and exit of calls. */
#ifndef GMON_TRACE_TRACER_H
#define GMON_TRACE_TRACER_H

#include "record/collector.h"

extern GMON_HIDDEN const struct gmon_collector gmon_tracer;

/* What gmon_trace_pause and gmon_trace_resume do in the first copy of the runtime. */
void gmon_tracer_pause(bool paused);

#endif
