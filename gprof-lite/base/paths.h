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

/* Whether a module at this path comes with the system, so that the user has not built it. */
static inline bool path_is_of_system(const char *path)
{
	static const char *const directories[] = { "/bin/",	  "/lib/",	   "/lib64/",
						   "/sbin/",	  "/usr/bin/",	   "/usr/lib/",
						   "/usr/lib64/", "/usr/libexec/", "/usr/sbin/" };

	for (size_t i = 0; i < sizeof(directories) / sizeof(*directories); i++)
		if (text_starts_with(path, directories[i]))
			return true;
	return false;
}

static inline bool paths_are_one_file(const char *left, const char *right)
{
	struct stat a, b;

	return !stat(left, &a) && !stat(right, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

#endif
