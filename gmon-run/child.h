/* SPDX-License-Identifier: MIT */
/* Stands in for a child: passes on its signals, stops when it stops, and ends as it has. */
#ifndef GMON_RUN_CHILD_H
#define GMON_RUN_CHILD_H

#include <sys/types.h>

#include "support.h"

/* Blocks all signals from here on, and adopts the orphans of children. */
void child_prepare(void);

/* As fork.  The child has the signals that this process started with, and dies with it. */
pid_t child_fork(void);

/* Returns its status, as from waitpid. */
int child_wait(pid_t child);

/* Whether any descendant still runs, after a moment for those that are just ending. */
bool child_has_survivors(void);

_Noreturn void child_end_alike(int status);

#endif
