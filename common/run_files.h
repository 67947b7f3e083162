/* SPDX-License-Identifier: MIT */
/* Where gmon-run keeps the files of a run, and so where the reader looks for them. */
#ifndef GMON_RUN_FILES_H
#define GMON_RUN_FILES_H

#include <stdbool.h>
#include <string.h>

/* A private directory, while the program runs.  gmon-run holds it open as its standard input. */
#define GMON_PRIVATE_PREFIX "gmon-run-"

/* In that, the directory with the records. */
#define GMON_PRIVATE_RESULTS "results"

/*
 * In that too, a file with two absolute paths, each ended by a NUL: the directory in which the run
 * began, and the profile that it will write.  Either may be empty.
 */
#define GMON_PRIVATE_ORIGIN "origin"

/* Where --summary leaves the files in the end, unless it is told otherwise. */
#define GMON_USUAL_RUN_DIRECTORY "gmon.run"

/* In the directory of a run: the run before it, in the same form. */
#define GMON_PREVIOUS_RUN "previous"

/* In that of a run too: copies of the programs and libraries that are not the system's. */
#define GMON_KEPT_BINARIES ".gmon-binaries"

/* Whether a module at this path comes with the system, so that the user has not built it. */
static inline bool gmon_path_is_of_system(const char *path)
{
	static const char *const directories[] = { "/bin/",	  "/lib/",	   "/lib64/",
						   "/sbin/",	  "/usr/bin/",	   "/usr/lib/",
						   "/usr/lib64/", "/usr/libexec/", "/usr/sbin/" };

	for (size_t i = 0; i < sizeof(directories) / sizeof(*directories); i++)
		if (!strncmp(path, directories[i], strlen(directories[i])))
			return true;
	return false;
}

#endif
