/* SPDX-License-Identifier: MIT */
/*
 * Keeps the record's CPU and wall times, and compares the samples with the process's CPU clock.
 * Samples fall short where threads are unknown to the runtime or block its signal, and err either
 * way where work keeps in step with the kernel's tick.  The record says by how much.
 */
#ifndef GMON_SAMPLE_UNSAMPLED_TIME_H
#define GMON_SAMPLE_UNSAMPLED_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* For the handler: these periods are in the record, or were left out of it on purpose. */
void gmon_unsampled_time_note_periods(uint64_t periods);

/* For the handler: updates the record now and then.  Returns the time since the profile started. */
uint64_t gmon_unsampled_time_refresh(void);

/* The rest need the record lock. */

/* Starts the times from now, with recording off. */
void gmon_unsampled_time_reset(void);

/* Time adds up only while recording is on.  Repeats do nothing. */
void gmon_unsampled_time_record(bool on);

/* Whether recording has been off for more than a trifle of the time since the reset. */
bool gmon_unsampled_time_had_long_pause(void);

/* Brings the times up to date, however fresh they are. */
void gmon_unsampled_time_read_clocks(void);

#endif
