/* SPDX-License-Identifier: MIT */
/* Puts the record and gmon.out on disk, each whole or not at all. */
#ifndef GMON_WRITE_OUTPUT_H
#define GMON_WRITE_OUTPUT_H

#include <stdbool.h>

/*
 * Needs the record lock, and recording must be off.  A failure gives one message, and
 * leaves any earlier file as it was.  The last save removes the live file,
 * unless that is the only copy.
 */
void gmon_output_save(bool is_last);

#endif
