/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lists the user's runs whose files gmon-run has not moved to their place: it still runs, it was
 * killed, or processes have outlived it.
 */
#ifndef INPUT_PRIVATE_RUNS_H
#define INPUT_PRIVATE_RUNS_H

#include <stdbool.h>

#include "base/memory.h"

/* The paths are absolute, and have no links in their directories. */
struct private_run {
	char *records; /* a directory, with a slash at the end */
	char *start; /* the directory in which it began, or empty */
	char *profile; /* the one that it will write, or empty */
};

struct private_runs {
	struct private_run *items;
	size_t length, capacity;
};

void private_runs_init(struct private_runs *runs);
void private_runs_fini(struct private_runs *runs);

/* Whether the path is that of its profile, or of the record that goes with that. */
bool private_run_writes(const struct private_run *run, const char *path);
bool private_run_writes_in(const struct private_run *run, const char *directory);

#endif
