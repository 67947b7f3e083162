/* SPDX-License-Identifier: GPL-3.0-or-later */
/* When files were changed, to tell that one may be out of date. */
#ifndef BASE_FILE_TIME_H
#define BASE_FILE_TIME_H

#include <stdbool.h>
#include <sys/stat.h>

/* Files that are copied or unpacked together get times this close. */
#define COPYING_SECONDS 0.25

/* In seconds since 1970. */
static inline double modification_time(const struct stat *status)
{
	return (double)status->st_mtim.tv_sec + (double)status->st_mtim.tv_nsec / 1e9;
}

static inline bool is_clearly_later(double time, double other)
{
	return time > other + COPYING_SECONDS;
}

#endif
