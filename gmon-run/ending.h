/* SPDX-License-Identifier: MIT */
/* Tells the record of the first process what only its parent knows: when and how it ended. */
#ifndef GMON_RUN_ENDING_H
#define GMON_RUN_ENDING_H

#include <sys/types.h>

/*
 * The process has just ended with this status, and its records are in the directory.  A record
 * that cannot be changed is still good, so a failure is silent.
 */
void ending_write(const char *directory, pid_t pid, int status);

#endif
