/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "message.h"

enum { HIGHEST_RATE_HZ = 10000 };

static struct gmon_settings settings;

/* Each parser returns NULL, or what is wrong with the value. */

static const char *parse_switch(const char *value, bool *on)
{
	static const char *const words[] = { "off", "on", "0", "1", "no", "yes", "false", "true" };

	for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++)
		if (!strcasecmp(value, words[i])) {
			*on = i % 2;
			return NULL;
		}
	return "it must be on or off";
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
	char *end;
	long rate = strtol(value, &end, 10);

	if (*end || rate < 1 || rate > HIGHEST_RATE_HZ)
		return "it must be a whole number of samples per second, from 1 to 10000";
	settings.rate_hz = (unsigned)rate;
	return NULL;
}

static const char *parse_live_directory(const char *value)
{
	size_t size = strlen(value) + 1;

	if (size > sizeof(settings.live_directory))
		return "the path is too long";
	memcpy(settings.live_directory, value, size);
	return NULL;
}

static const char *parse_clock(const char *value)
{
	static const char *const words[] = {
		[GMON_CLOCK_AUTO] = "auto",
		[GMON_CLOCK_TIMER] = "timer",
		[GMON_CLOCK_PERF] = "perf",
	};

	for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++)
		if (!strcasecmp(value, words[i])) {
			settings.clock = (enum gmon_clock_choice)i;
			return NULL;
		}
	return "it must be auto, timer or perf";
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
	const char *fallback;
} variables[] = {
	{ "GMON_OUT_PREFIX", parse_out_prefix, NULL },
	{ "GMON_OUT", parse_out, "gmon.out" },
	{ "GMON_RATE", parse_rate, "1000" },
	{ "GMON_START", parse_start, "on" },
	{ "GMON_DEBUG", parse_debug, "off" },
	{ "GMON_LIVE_DIR", parse_live_directory, NULL },
	{ "GMON_CLOCK", parse_clock, "auto" },
};

#define FOR_EACH_VARIABLE(variable)                                                                \
	for (const struct variable *(variable) = variables;                                        \
	     (variable) < variables + sizeof(variables) / sizeof(*variables); (variable)++)

static void read_variable(const struct variable *variable)
{
	static struct gmon_settings before;
	const char *value = secure_getenv(variable->name);

	if (!value || !*value)
		return;
	before = settings;

	const char *problem =
		strchr(value, '\r') ?
			"it has a carriage return; save the script with Unix line ends" :
			variable->parse(value);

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
			variable->parse(variable->fallback);
	FOR_EACH_VARIABLE (variable)
		read_variable(variable);
	return &settings;
}
