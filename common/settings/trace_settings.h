/* SPDX-License-Identifier: MIT */
/* The values of the variables for tracing; see gmon_trace(3). */
#ifndef GMON_SETTINGS_TRACE_SETTINGS_H
#define GMON_SETTINGS_TRACE_SETTINGS_H

#include <limits.h>

#include "common/format/trace.h"
#include "common/settings/name_filter.h"

enum gmon_trace_mode { GMON_TRACE_OFF, GMON_TRACE_ON, GMON_TRACE_PAUSED };

struct gmon_trace_settings {
	bool is_asked_for; /* one of the variables is set */
	enum gmon_trace_mode mode;
	enum gmon_trace_clock clock;
	uint32_t depth;
	unsigned libc_groups;
	uint64_t least_ns, size, ring_size;
	char plugin[PATH_MAX]; /* or empty */
	struct gmon_name_filter threads, modules, functions, triggers;
};

/* Returns NULL, or what is wrong with the value. */
typedef const char *gmon_trace_parser(struct gmon_trace_settings *settings, const char *value);

gmon_trace_parser gmon_parse_trace, gmon_parse_trace_clock, gmon_parse_trace_depth,
	gmon_parse_trace_libc, gmon_parse_trace_min, gmon_parse_trace_size, gmon_parse_trace_ring,
	gmon_parse_trace_threads, gmon_parse_trace_modules, gmon_parse_trace_functions,
	gmon_parse_trace_triggers, gmon_parse_trace_plugin;

#endif
