/* SPDX-License-Identifier: MIT */
/*
 * Measures what the hooks cost, by calling empty functions with a scratch trace, and puts the
 * costs into the record for the reader to take off its times.
 */
#ifndef GMON_TRACE_EVENTS_CALIBRATION_H
#define GMON_TRACE_EVENTS_CALIBRATION_H

#include "trace/thread/thread_trace.h"

/* These need the record lock. */

/* Makes the first measurement, of the kind of hook that the program has called first. */
void gmon_calibration_start(enum gmon_site_kind hook);

/* Gives a new thread, and the open trace, the costs as they are known. */
void gmon_calibration_start_thread(struct gmon_thread_trace *thread);

void gmon_calibration_start_block(struct gmon_thread_trace *thread);

/* Measures again, since the cost moves with the machine's load, and settles that of the block. */
void gmon_calibration_end_block(struct gmon_thread_trace *thread);

/* This is for the sampler's handler.  Of a sample's periods, some were the profiler's. */
void gmon_calibration_sample(struct gmon_thread_trace *thread, uint64_t periods,
			     uint64_t profiler_periods, uint64_t period_ns);

/* Each CPU's folder has the empty functions: one without hooks, and one for each kind of hook. */
typedef void gmon_probe(void);
GMON_HIDDEN gmon_probe gmon_probe_plain;
gmon_probe *gmon_probe_for(enum gmon_site_kind hook);

#endif
