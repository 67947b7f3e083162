/* SPDX-License-Identifier: MIT */
/* The GMON_* variables, read once; set-id programs get the defaults. */
#ifndef GMON_SETTINGS_H
#define GMON_SETTINGS_H

#include "pattern.h"
#include "trace/options.h"

enum gmon_clock_choice { GMON_CLOCK_AUTO, GMON_CLOCK_TIMER, GMON_CLOCK_PERF, GMON_CLOCK_NONE };

struct gmon_settings {
	const char *program; /* what %e stands for; set before the rest is parsed */
	struct gmon_pattern out;
	char live_directory[PATH_MAX]; /* or empty */
	unsigned rate_hz;
	enum gmon_clock_choice clock;
	bool start;
	bool debug;
	struct gmon_trace_settings trace;
};

/* Needs the latch the first time.  A bad value gets one warning and the default. */
const struct gmon_settings *gmon_settings(void);

#endif
