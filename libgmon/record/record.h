/* SPDX-License-Identifier: MIT */
/* The life of the process's record.  All of this needs the record lock. */
#ifndef GMON_RECORD_RECORD_H
#define GMON_RECORD_RECORD_H

#include "common/agent/launch.h"

/* Empties the record for a new profile, which gets a new live file if the last was closed. */
void gmon_record_restart(unsigned rate_hz, bool was_closed);

/* Makes the record if there is none yet.  Fails when memory runs out. */
bool gmon_record_ensure(void);

/* For the child of a fork, which has no record until it has something to put there. */
void gmon_record_abandon(void);

/* Before the first profile opens: makes the process one of a launcher's run. */
void gmon_record_join(const struct gmon_launch *launch);

#endif
