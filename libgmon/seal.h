/* SPDX-License-Identifier: MIT */
/* Copies the record into its final form: without empty room, and with checks. */
#ifndef GMON_SEAL_H
#define GMON_SEAL_H

#include <stdint.h>

/* Needs the latch.  The file is empty, or is the spool.  Returns 0 or an error number. */
int gmon_seal(int fd, uint64_t profile_id);

#endif
