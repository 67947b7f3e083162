/* SPDX-License-Identifier: MIT */
/* Encodes a profile as gmon.out(5) describes, for GNU gprof to read as well. */
#ifndef GMON_WRITE_GMON_WRITER_H
#define GMON_WRITE_GMON_WRITER_H

#include "write/classic.h"

/* Needs the record lock.  The file is empty.  Returns 0 or an error number. */
int gmon_write_profile(int fd, const struct gmon_classic *profile, uint64_t profile_id);

#endif
