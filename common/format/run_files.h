/* SPDX-License-Identifier: MIT */
/* Where gmon-run keeps the files of a run, and so where the reader looks for them. */
#ifndef GMON_FORMAT_RUN_FILES_H
#define GMON_FORMAT_RUN_FILES_H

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

#endif
