/* SPDX-License-Identifier: MIT */
/* What the rest of the runtime tells the tracer. */
#ifndef GMON_TRACE_TRACER_H
#define GMON_TRACE_TRACER_H

#include "common/elf/image.h"

/* These need all locks released. */
void gmon_tracer_after_open(void);
void gmon_tracer_after_close(void);

/* These need the record lock. */
void gmon_tracer_restart(void);
void gmon_tracer_save(bool is_last);
void gmon_tracer_fork_child(void);
void gmon_tracer_unload(struct gmon_range code);

/* These are for the sampler's handler, after gmon_trace_enter_runtime. */
void gmon_tracer_sample(uintptr_t sp, uint64_t cpu_ns);
void gmon_tracer_sample_recorded(uint64_t periods, uint64_t profiler_periods, uint64_t period_ns);

#endif
