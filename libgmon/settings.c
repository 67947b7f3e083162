/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "value.h"

enum { HIGHEST_RATE_HZ = 10000 };

static struct gmon_settings settings;

/* Each parser returns NULL, or what is wrong with the value. */

static const char *parse_switch(const char *value, bool *on)
{
	return gmon_value_switch(value, on) ? NULL : "it must be on or off";
}

static const char *parse_out(const char *value)
{
	return gmon_pattern_parse(&settings.out, value);
}

static const char *parse_out_prefix(const char *value)
{
	return gmon_pattern_from_prefix(&settings.out, value);
}

static const char *parse_rate(const char *value)
{
	uint64_t rate;

	if (!gmon_value_whole(value, 1, HIGHEST_RATE_HZ, &rate))
		return "it must be a whole number of samples per second, from 1 to 10000";
	settings.rate_hz = (unsigned)rate;
	return NULL;
}

static const char *parse_live_directory(const char *value)
{
	return gmon_value_path(value, settings.live_directory, sizeof(settings.live_directory)) ?
		       NULL :
		       "the path is too long";
}

static const char *parse_clock(const char *value)
{
	static const char *const words[] = {
		[GMON_CLOCK_AUTO] = "auto",
		[GMON_CLOCK_TIMER] = "timer",
		[GMON_CLOCK_PERF] = "perf",
		NULL,
	};
	int clock = gmon_value_word(value, words);

	settings.clock = (enum gmon_clock_choice)clock;
	return clock < 0 ? "it must be auto, timer or perf" : NULL;
}

static const char *parse_start(const char *value)
{
	return parse_switch(value, &settings.start);
}

static const char *parse_debug(const char *value)
{
	return parse_switch(value, &settings.debug);
}

/* Of two variables for one setting, the later wins. */
static const struct variable {
	const char *name;
	const char *(*parse)(const char *value);
	gmon_trace_parser *parse_for_trace;
	const char *fallback;
} variables[] = {
	{ "GMON_OUT_PREFIX", .parse = parse_out_prefix },
	{ "GMON_OUT", .parse = parse_out, .fallback = "gmon.out" },
	{ "GMON_RATE", .parse = parse_rate, .fallback = "1000" },
	{ "GMON_START", .parse = parse_start, .fallback = "on" },
	{ "GMON_DEBUG", .parse = parse_debug, .fallback = "off" },
	{ "GMON_LIVE_DIR", .parse = parse_live_directory },
	{ "GMON_CLOCK", .parse = parse_clock, .fallback = "auto" },
	{ "GMON_TRACE", .parse_for_trace = gmon_parse_trace, .fallback = "on" },
	{ "GMON_TRACE_CLOCK", .parse_for_trace = gmon_parse_trace_clock, .fallback = "auto" },
	{ "GMON_TRACE_DEPTH", .parse_for_trace = gmon_parse_trace_depth, .fallback = "4294967295" },
	{ "GMON_TRACE_THREADS", .parse_for_trace = gmon_parse_trace_threads },
	{ "GMON_TRACE_MODULES", .parse_for_trace = gmon_parse_trace_modules },
	{ "GMON_TRACE_FUNCTIONS", .parse_for_trace = gmon_parse_trace_functions },
	{ "GMON_TRACE_TRIGGERS", .parse_for_trace = gmon_parse_trace_triggers },
	{ "GMON_TRACE_MIN", .parse_for_trace = gmon_parse_trace_min },
	{ "GMON_TRACE_SIZE", .parse_for_trace = gmon_parse_trace_size, .fallback = "1G" },
	{ "GMON_TRACE_RING", .parse_for_trace = gmon_parse_trace_ring },
	{ "GMON_TRACE_LIBC", .parse_for_trace = gmon_parse_trace_libc },
	{ "GMON_PLUGIN", .parse_for_trace = gmon_parse_plugin },
};

#define FOR_EACH_VARIABLE(variable)                                                                \
	for (const struct variable *(variable) = variables;                                        \
	     (variable) < variables + sizeof(variables) / sizeof(*variables); (variable)++)

static const char *parse(const struct variable *variable, const char *value)
{
	return variable->parse ? variable->parse(value) :
				 variable->parse_for_trace(&settings.trace, value);
}

static void read_variable(const struct variable *variable)
{
	static struct gmon_settings before;
	const char *value = secure_getenv(variable->name);

	if (!value || !*value)
		return;
	before = settings;
	settings.trace.is_asked_for |= !variable->parse;

	const char *problem =
		strchr(value, '\r') ?
			"it has a carriage return; save the script with Unix line ends" :
			parse(variable, value);

	if (!problem)
		return;
	settings = before;
	gmon_message("ignoring %s=%.200s: %s", variable->name, value, problem);
}

const struct gmon_settings *gmon_settings(void)
{
	if (settings.rate_hz)
		return &settings;
	FOR_EACH_VARIABLE (variable)
		if (variable->fallback)
			parse(variable, variable->fallback);
	FOR_EACH_VARIABLE (variable)
		read_variable(variable);
	return &settings;
}
