/* SPDX-License-Identifier: MIT */
/* Stands in for a child: passes on its signals, stops when it stops, and ends as it has. */
#ifndef GMON_RUN_CHILD_H
#define GMON_RUN_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* Blocks all signals from here on, and adopts the orphans of children. */
void child_prepare(void);

/* As fork.  The child has the signal mask that this process started with, and dies with it. */
pid_t child_fork(void);

/* Passes signals on to the child until it ends.  Returns its status, as from waitpid. */
int child_wait(pid_t child);

/* As fork, but the child ends with this process, however early that ends. */
pid_t child_fork_helper(void);

/* If this process has been asked to end, the helper has two seconds before it is killed. */
void child_wait_for_helper(pid_t helper);

/*
 * Both waits call the function after SIGTERM, SIGINT, SIGHUP or SIGQUIT, whatever the child does.
 */
void child_call_when_asked_to_end(void (*function)(void));

/* Whether any descendant still runs, after a moment for those that are just ending. */
bool child_has_survivors(void);

/* Ends this process with the exit status, or by the signal, that a child has ended with. */
_Noreturn void child_exit_as(int status);

#endif
