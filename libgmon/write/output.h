/* SPDX-License-Identifier: MIT */
/* Puts the final record and gmon.out on disk, each whole or not at all. */
#ifndef GMON_WRITE_OUTPUT_H
#define GMON_WRITE_OUTPUT_H

#include "write/final_record.h"

/*
 * Needs the record lock, and the profile must not be running.  A failure gives one message, and
 * leaves any earlier file as it was.  The last save removes the live file, unless that is the only
 * copy.
 */
void gmon_output_save(const struct gmon_save *save);

#endif
