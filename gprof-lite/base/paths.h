/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small questions about what a path leads to. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/text.h"

static inline bool path_is_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

/* Such a file can be opened without waiting, and read twice. */
static inline bool path_is_regular(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode);
}

static inline bool paths_are_one_file(const char *left, const char *right)
{
	struct stat a, b;

	return !stat(left, &a) && !stat(right, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

#endif
