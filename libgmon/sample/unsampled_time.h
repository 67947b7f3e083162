/* SPDX-License-Identifier: MIT */
/*
 * Keeps the record's CPU and wall times, and compares the samples with the process's CPU clock.
 * Samples fall short where threads never joined or block the signal, and err either way where
 * work keeps in step with the kernel's tick.
 */
#ifndef GMON_SAMPLE_UNSAMPLED_TIME_H
#define GMON_SAMPLE_UNSAMPLED_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* For the sampler: periods that are in the record, or that came during a pause. */
void gmon_unsampled_time_note_periods(uint64_t periods);

/* For the sampler: updates the record now and then.  Returns the time since it opened. */
uint64_t gmon_unsampled_time_refresh(void);

/* The rest need the record lock. */

void gmon_unsampled_time_reset(void);

/* Called at each change, not at repeats. */
void gmon_unsampled_time_record(bool on);

/* Before the record is saved. */
void gmon_unsampled_time_finish(void);

#endif
