/* SPDX-License-Identifier: MIT */
/* Finds the program, and makes sure that the runtime can get into it. */
#ifndef GMON_RUN_PROGRAM_H
#define GMON_RUN_PROGRAM_H

#include <stdbool.h>

struct program {
	char *path;
	char *executable; /* the same, the interpreter of a script, or what the loader is to run */
	bool needs_asan;
};

/* Searches as a shell does.  Ends with a message if there is none, or if it cannot be profiled. */
struct program program_find(char *const *command);

#endif
