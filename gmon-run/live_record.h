/* SPDX-License-Identifier: MIT */
/* Finds the trace of a running process, through the file that it has mapped. */
#ifndef GMON_LIVE_RECORD_H
#define GMON_LIVE_RECORD_H

#include <stdbool.h>
#include <sys/types.h>

/* Ends the program with a message if it cannot be done. */
void live_record_pause(pid_t pid, bool is_paused);

#endif
