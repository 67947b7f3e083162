/* SPDX-License-Identifier: MIT */
/*
 * Compares samples with the process's CPU clock, to find the time that no timer
 * saw: threads that never joined or that block the signal, and the ends of
 * short threads.  All of it needs the lock.
 */
#ifndef GMON_COVERAGE_H
#define GMON_COVERAGE_H

#include <stdbool.h>
#include <stdint.h>

void gmon_coverage_reset(void);

/* Called at each change, not at repeats. */
void gmon_coverage_record(bool on);

/* While not recording: the periods that are missing beside those recorded. */
uint64_t gmon_coverage_missing(uint64_t recorded_periods, unsigned rate_hz);

#endif
