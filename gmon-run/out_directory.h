/* SPDX-License-Identifier: MIT */
/* The directory of --out-dir, which holds the files of exactly one run, and inside it the one
 * before. */
#ifndef GMON_RUN_OUT_DIRECTORY_H
#define GMON_RUN_OUT_DIRECTORY_H

#include <stdbool.h>

#define LOG_NAME "gmon-run.log"

/*
 * Makes the directory if need be, or ends with a message if it is somebody else's or in use.
 * Returns a descriptor, which keeps other runs out for as long as it is open.
 */
int out_directory_claim(const char *path);

/*
 * Moves the files of the run before into a directory inside, from which those of the run before
 * that are removed.  It touches no other files.  Fails with a message.
 */
bool out_directory_clear(const char *path);

#endif
