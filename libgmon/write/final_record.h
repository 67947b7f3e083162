/* SPDX-License-Identifier: MIT */
/* Copies the record into its final form: without empty room, and with checks. */
#ifndef GMON_WRITE_FINAL_RECORD_H
#define GMON_WRITE_FINAL_RECORD_H

#include <stdint.h>

/* Needs the record lock.  The file is empty, or is the spool.  Returns 0 or an error number. */
int gmon_final_record_write(int fd, uint64_t profile_id);

#endif
