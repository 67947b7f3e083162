/* SPDX-License-Identifier: MIT */
/*
 * Puts into the record which code is not counted, and why.  What gmon-run's agent reports is kept
 * in private memory, since the record may not exist yet, and a forked child makes its own.
 */
#ifndef GMON_COUNT_UNCOUNTED_H
#define GMON_COUNT_UNCOUNTED_H

struct gmon_module;

/* Both need the record lock. */

/* For a record that has just got its executable. */
void gmon_uncounted_start_record(void);

/* For a module that has just been entered. */
void gmon_uncounted_describe(struct gmon_module *module);

#endif
