/* SPDX-License-Identifier: MIT */
#include "common/settings/variables.h"

#include <stdlib.h>
#include <string.h>

#include "common/settings/value.h"

enum { HIGHEST_RATE_HZ = 10000 };

/* Each parser returns NULL, or what is wrong with the value. */

static const char *parse_switch(const char *value, bool *on)
{
	return gmon_value_switch(value, on) ? NULL : "it must be on or off";
}

static const char *parse_out(struct gmon_settings *settings, const char *value)
{
	return gmon_pattern_parse(&settings->out, value, settings->program);
}

static const char *parse_out_prefix(struct gmon_settings *settings, const char *value)
{
	return gmon_pattern_from_prefix(&settings->out, value);
}

static const char *parse_rate(struct gmon_settings *settings, const char *value)
{
	uint64_t rate;

	if (!gmon_value_whole(value, 1, HIGHEST_RATE_HZ, &rate))
		return "it must be a whole number of samples per second, from 1 to 10000";
	settings->rate_hz = (unsigned)rate;
	return NULL;
}

static const char *parse_live_directory(struct gmon_settings *settings, const char *value)
{
	return gmon_value_path(value, settings->live_directory, sizeof(settings->live_directory)) ?
		       NULL :
		       "the path is too long";
}

static const char *parse_clock(struct gmon_settings *settings, const char *value)
{
	static const char *const words[] = {
		[GMON_CLOCK_AUTO] = "auto",
		[GMON_CLOCK_TIMER] = "timer",
		[GMON_CLOCK_PERF] = "perf",
		[GMON_CLOCK_NONE] = "none",
		NULL,
	};
	int clock = gmon_value_word(value, words);

	settings->clock = (enum gmon_clock_choice)clock;
	return clock < 0 ? "it must be auto, timer, perf or none" : NULL;
}

static const char *parse_start(struct gmon_settings *settings, const char *value)
{
	return parse_switch(value, &settings->start);
}

static const char *parse_debug(struct gmon_settings *settings, const char *value)
{
	return parse_switch(value, &settings->debug);
}

const struct gmon_variable gmon_variables[] = {
	{ "GMON_OUT_PREFIX", "PREFIX", "write PREFIX.PID", .parse = parse_out_prefix },
	{ "GMON_OUT", "PATH", "the profile's path, with %p, %h, %e and %{VAR}", .parse = parse_out,
	  .fallback = GMON_USUAL_PROFILE },
	{ "GMON_RATE", "N", "samples in a second of CPU time", .parse = parse_rate,
	  .fallback = "1000" },
	{ "GMON_START", "on|off", "with off, wait for moncontrol(1)", .parse = parse_start,
	  .fallback = "on" },
	{ "GMON_DEBUG", "on|off", "tell what the runtime does", .parse = parse_debug,
	  .fallback = "off" },
	{ "GMON_LIVE_DIR", "DIR", "where files are while the program runs",
	  .parse = parse_live_directory },
	{ "GMON_CLOCK", "auto|timer|perf|none", "what times the samples", .parse = parse_clock,
	  .fallback = "auto" },
	{ "GMON_TRACE", "on|paused|off", "record entries and exits",
	  .parse_for_trace = gmon_parse_trace, .fallback = "on" },
	{ "GMON_TRACE_CLOCK", "auto|monotonic|none", "what stamps the events",
	  .parse_for_trace = gmon_parse_trace_clock, .fallback = "auto" },
	{ "GMON_TRACE_DEPTH", "N", "only N calls deep", .parse_for_trace = gmon_parse_trace_depth,
	  .fallback = "4294967295" },
	{ "GMON_TRACE_THREADS", "NAMES", "only these threads",
	  .parse_for_trace = gmon_parse_trace_threads },
	{ "GMON_TRACE_MODULES", "NAMES", "only these modules",
	  .parse_for_trace = gmon_parse_trace_modules },
	{ "GMON_TRACE_FUNCTIONS", "NAMES", "only these functions",
	  .parse_for_trace = gmon_parse_trace_functions },
	{ "GMON_TRACE_TRIGGERS", "NAMES", "only inside these functions",
	  .parse_for_trace = gmon_parse_trace_triggers },
	{ "GMON_TRACE_MIN", "TIME", "only calls this long",
	  .parse_for_trace = gmon_parse_trace_min },
	{ "GMON_TRACE_SIZE", "SIZE", "stop at this size", .parse_for_trace = gmon_parse_trace_size,
	  .fallback = "1G" },
	{ "GMON_TRACE_RING", "SIZE", "keep only the end, of this size",
	  .parse_for_trace = gmon_parse_trace_ring },
	{ "GMON_TRACE_LIBC", "GROUPS", "also calls of libc: file, process, sleep, lock",
	  .parse_for_trace = gmon_parse_trace_libc },
	{ "GMON_TRACE_PLUGIN", "FILE", "hand the events to this library",
	  .parse_for_trace = gmon_parse_trace_plugin },
	{ 0 },
};

const char *gmon_variable_parse(const struct gmon_variable *variable,
				struct gmon_settings *settings, const char *value)
{
	if (strchr(value, '\r'))
		return "it has a carriage return; save the script with Unix line ends";
	return variable->parse_for_trace ? variable->parse_for_trace(&settings->trace, value) :
					   variable->parse(settings, value);
}

const char *gmon_variable_read(const struct gmon_variable *variable, struct gmon_settings *settings)
{
	/* The copy is static, as it is too large for the host's stack. */
	static struct gmon_settings before;
	const char *value = secure_getenv(variable->name);

	if (!value || !*value)
		return NULL;
	before = *settings;
	settings->trace.is_asked_for |= variable->parse_for_trace != NULL;

	const char *problem = gmon_variable_parse(variable, settings, value);

	if (problem)
		*settings = before;
	return problem;
}

void gmon_variables_set_defaults(struct gmon_settings *settings)
{
	GMON_FOR_EACH_VARIABLE (variable)
		if (variable->fallback)
			gmon_variable_parse(variable, settings, variable->fallback);
}
