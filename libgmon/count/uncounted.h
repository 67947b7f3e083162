/* SPDX-License-Identifier: MIT */
/*
 * Puts into the record which code is not counted, and why.  What gmon-run's agent reports is kept
 * in private memory, since the record may not exist yet, and a forked child makes its own.
 */
#ifndef GMON_COUNT_UNCOUNTED_H
#define GMON_COUNT_UNCOUNTED_H

#include <stddef.h>

#include "common/format/uncounted.h"

struct gmon_module;

/* What has become of one module. */
struct gmon_uncounted {
	uintptr_t address, bias; /* any address in it */
	enum gmon_reason reason;
	struct gmon_uncounted_range *ranges; /* from gmon_pages_map, or NULL */
	size_t range_count;
};

/* For the agent.  The name is the loader's.  The ranges are the runtime's from here on. */
void gmon_detour_report(const char *name, const struct gmon_uncounted *uncounted);

/* The rest need the record lock. */

/* For a record that has just got its executable. */
void gmon_uncounted_start_record(void);

/* For a module that has just been entered. */
void gmon_uncounted_describe(struct gmon_module *module);

#endif
