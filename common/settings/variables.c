/* SPDX-License-Identifier: MIT */
#include "common/settings/variables.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

static const char *parse_trace(struct gmon_settings *settings, const char *value)
{
	bool on;

	if (gmon_value_switch(value, &on))
		settings->trace.mode = on ? GMON_TRACE_ON : GMON_TRACE_OFF;
	else if (!strcasecmp(value, "paused"))
		settings->trace.mode = GMON_TRACE_PAUSED;
	else
		return "it must be on, off or paused";
	return NULL;
}

static const char *parse_trace_clock(struct gmon_settings *settings, const char *value)
{
	static const char *const words[] = {
		[GMON_TICKS_NONE] = "none",
		[GMON_TICKS_CYCLES] = "auto",
		[GMON_TICKS_MONOTONIC] = "monotonic",
		NULL,
	};
	int clock = gmon_value_word(value, words);

	settings->trace.clock = (enum gmon_trace_clock)clock;
	return clock < 0 ? "it must be auto, monotonic or none" : NULL;
}

static const char *parse_trace_depth(struct gmon_settings *settings, const char *value)
{
	uint64_t depth;

	if (!gmon_value_whole(value, 1, UINT32_MAX, &depth))
		return "it must be a whole number of calls, from 1 up";
	settings->trace.depth = (uint32_t)depth;
	return NULL;
}

static const char *parse_trace_libc(struct gmon_settings *settings, const char *value)
{
	static const char problem[] =
		"it must be on, off, or a list of file, process, sleep and lock";
	/* In the order of enum gmon_libc_group. */
	static const char *const groups[] = { "file", "process", "sleep", "lock", NULL };
	static struct gmon_name_filter list;
	bool on;

	if (gmon_value_switch(value, &on)) {
		settings->trace.libc_groups = on ? ~0U : 0;
		return NULL;
	}
	if (gmon_name_filter_parse(&list, value))
		return problem;
	for (unsigned i = 0; i < list.count; i++) {
		int group = gmon_value_word(list.text + list.patterns[i].start, groups);

		if (group < 0 || list.patterns[i].excludes)
			return problem;
		settings->trace.libc_groups |= 1U << group;
	}
	return NULL;
}

static const char *parse_trace_min(struct gmon_settings *settings, const char *value)
{
	static const struct gmon_unit units[] = {
		{ "ns", 1 },	   { "us", 1000 },	{ "µs", 1000 },
		{ "ms", 1000000 }, { "s", 1000000000 }, { NULL, 0 },
	};
	const uint64_t day_ns = UINT64_C(86400000000000);

	if (!settings->trace.clock)
		return "it needs time stamps, and GMON_TRACE_CLOCK is none";
	if (strcmp(value, "0") != 0 &&
	    (!gmon_value_quantity(value, units, &settings->trace.least_ns) ||
	     settings->trace.least_ns > day_ns))
		return "it must be a time of up to a day, with ns, us, ms or s, as in 10us";
	return NULL;
}

static bool parse_size(const char *value, uint64_t *size)
{
	static const struct gmon_unit units[] = {
		{ "", 1 },	   { "K", 1 << 10 },   { "KB", 1 << 10 },  { "KiB", 1 << 10 },
		{ "M", 1 << 20 },  { "MB", 1 << 20 },  { "MiB", 1 << 20 }, { "G", 1 << 30 },
		{ "GB", 1 << 30 }, { "GiB", 1 << 30 }, { NULL, 0 },
	};

	return gmon_value_quantity(value, units, size) && (!*size || *size >= GMON_BLOCK_SIZE);
}

#define SIZE_PROBLEM "it must be 0, or a size from 64K up, as in 500M or 4G"

static const char *parse_trace_size(struct gmon_settings *settings, const char *value)
{
	return parse_size(value, &settings->trace.size) ? NULL : SIZE_PROBLEM;
}

static const char *parse_trace_ring(struct gmon_settings *settings, const char *value)
{
	return parse_size(value, &settings->trace.ring_size) ? NULL : SIZE_PROBLEM;
}

static const char *parse_trace_threads(struct gmon_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->trace.threads, value);
}

static const char *parse_trace_modules(struct gmon_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->trace.modules, value);
}

static const char *parse_trace_functions(struct gmon_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->trace.functions, value);
}

static const char *parse_trace_triggers(struct gmon_settings *settings, const char *value)
{
	const char *problem = gmon_name_filter_parse(&settings->trace.triggers, value);

	return problem || settings->trace.triggers.has_inclusions ?
		       problem :
		       "it only excludes; name the functions to trace inside";
}

static const char *parse_trace_plugin(struct gmon_settings *settings, const char *value)
{
	return gmon_value_path(value, settings->trace.plugin, sizeof(settings->trace.plugin)) ?
		       NULL :
		       "the path is too long";
}

const struct gmon_variable gmon_variables[] = {
	{ "GMON_OUT_PREFIX", "PREFIX", "write PREFIX.PID", parse_out_prefix, NULL },
	{ "GMON_OUT", "PATH", "the profile's path, with %p, %h, %e and %{VAR}", parse_out,
	  GMON_USUAL_PROFILE },
	{ "GMON_RATE", "N", "samples in a second of CPU time", parse_rate, "1000" },
	{ "GMON_START", "on|off", "with off, wait for moncontrol(1)", parse_start, "on" },
	{ "GMON_DEBUG", "on|off", "tell what the runtime does", parse_debug, "off" },
	{ "GMON_LIVE_DIR", "DIR", "where files are while the program runs", parse_live_directory,
	  NULL },
	{ "GMON_CLOCK", "auto|timer|perf|none", "what times the samples", parse_clock, "auto" },
	{ "GMON_TRACE", "on|paused|off", "record entries and exits", parse_trace, "on" },
	{ "GMON_TRACE_CLOCK", "auto|monotonic|none", "what stamps the events", parse_trace_clock,
	  "auto" },
	{ "GMON_TRACE_DEPTH", "N", "only N calls deep", parse_trace_depth, "4294967295" },
	{ "GMON_TRACE_THREADS", "NAMES", "only these threads", parse_trace_threads, NULL },
	{ "GMON_TRACE_MODULES", "NAMES", "only these modules", parse_trace_modules, NULL },
	{ "GMON_TRACE_FUNCTIONS", "NAMES", "only these functions", parse_trace_functions, NULL },
	{ "GMON_TRACE_TRIGGERS", "NAMES", "only inside these functions", parse_trace_triggers,
	  NULL },
	{ "GMON_TRACE_MIN", "TIME", "only calls this long", parse_trace_min, NULL },
	{ "GMON_TRACE_SIZE", "SIZE", "stop at this size", parse_trace_size, "1G" },
	{ "GMON_TRACE_RING", "SIZE", "keep only the end, of this size", parse_trace_ring, NULL },
	{ "GMON_TRACE_LIBC", "GROUPS", "also calls of libc: file, process, sleep, lock",
	  parse_trace_libc, NULL },
	{ "GMON_TRACE_PLUGIN", "FILE", "hand the events to this library", parse_trace_plugin,
	  NULL },
	{ 0 },
};

const char *gmon_variable_parse(const struct gmon_variable *variable,
				struct gmon_settings *settings, const char *value)
{
	if (strchr(value, '\r'))
		return "it has a carriage return; save the script with Unix line ends";
	return variable->parse(settings, value);
}

const char *gmon_variable_read(const struct gmon_variable *variable, struct gmon_settings *settings)
{
	/* The copy is static, as it is too large for the host's stack. */
	static struct gmon_settings before;
	const char *value = secure_getenv(variable->name);

	if (!value || !*value)
		return NULL;
	before = *settings;
	settings->trace.is_asked_for |= strstr(variable->name, "_TRACE") != NULL;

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
