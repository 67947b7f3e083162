/* SPDX-License-Identifier: MIT */
/* Whether the process of a live record still runs. */
#ifndef GMON_FORMAT_LIVENESS_H
#define GMON_FORMAT_LIVENESS_H

#include <stdbool.h>

/* The descriptor is of the record.  Its position stays, and the process notices nothing. */
bool live_record_is_in_use(int fd);

#endif
