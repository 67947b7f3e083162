/* SPDX-License-Identifier: MIT */
/* What the runtime offers gmon-run's agent, which is installed with it. */
#ifndef GMON_AGENT_LAUNCH_H
#define GMON_AGENT_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

struct gmon_launch {
	uint64_t run_id, run_start_ns;
	bool is_first; /* this is the program that was named, not one that it started */
	bool follows_children;
};

/*
 * Opens a profile that closes after all destructors.  It is an ordinary function, in the sense of
 * annotate.h, and may be called before any constructor.
 */
void gmon_launch_start(const struct gmon_launch *launch);

/* Says that dlopen has brought the library at this address, whose file may soon be removed. */
void gmon_launch_add_library(uintptr_t address);

#endif
