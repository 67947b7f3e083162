/* SPDX-License-Identifier: MIT */
/* The table of the GMON_* variables, which gmon-run also makes its options from. */
#ifndef GMON_SETTINGS_VARIABLES_H
#define GMON_SETTINGS_VARIABLES_H

#include "common/format/trace.h"
#include "common/settings/name_filter.h"
#include "common/settings/pattern.h"

enum gmon_trace_mode { GMON_TRACE_OFF, GMON_TRACE_ON, GMON_TRACE_PAUSED };

/* The values of the variables for tracing; see gmon_trace(3). */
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

struct gmon_variable {
	const char *name, *argument, *help;
	const char *(*parse)(struct gmon_settings *settings, const char *value);
	const char *fallback; /* the default, or NULL */
};

/* The table ends with a variable that has no name.  Of two for one setting, the later wins. */
extern const struct gmon_variable gmon_variables[];

#define GMON_FOR_EACH_VARIABLE(variable)                                                           \
	for (const struct gmon_variable *(variable) = gmon_variables; (variable)->name;            \
	     (variable)++)

void gmon_variables_set_defaults(struct gmon_settings *settings);

/* Returns NULL, or what is wrong with the value; then the settings may be garbled. */
const char *gmon_variable_parse(const struct gmon_variable *variable,
				struct gmon_settings *settings, const char *value);

/* Parses the variable's value in the environment, if it has one.  A bad value changes nothing. */
const char *gmon_variable_read(const struct gmon_variable *variable,
			       struct gmon_settings *settings);

/* The format of the warning about a bad value: the name, the value and the problem. */
#define GMON_IGNORING_VARIABLE "ignoring %s=%.200s: %s"

#endif
