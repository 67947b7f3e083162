/* SPDX-License-Identifier: MIT */
/* Finds the trace of a running process, through the file that it has mapped. */
#ifndef GMON_RUN_TRACE_CONTROL_H
#define GMON_RUN_TRACE_CONTROL_H

#include <stdbool.h>
#include <sys/types.h>

/* Ends the program with a message if it cannot be done. */
void trace_set_paused(pid_t pid, bool is_paused);

#endif
