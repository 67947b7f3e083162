/* SPDX-License-Identifier: MIT */
#include "common/settings/trace_settings.h"

#include <strings.h>

#include "common/settings/value.h"

const char *gmon_parse_trace(struct gmon_trace_settings *settings, const char *value)
{
	bool on;

	if (gmon_value_switch(value, &on))
		settings->mode = on ? GMON_TRACE_ON : GMON_TRACE_OFF;
	else if (!strcasecmp(value, "paused"))
		settings->mode = GMON_TRACE_PAUSED;
	else
		return "it must be on, off or paused";
	return NULL;
}

const char *gmon_parse_trace_clock(struct gmon_trace_settings *settings, const char *value)
{
	static const char *const words[] = {
		[GMON_TICKS_NONE] = "none",
		[GMON_TICKS_CYCLES] = "auto",
		[GMON_TICKS_MONOTONIC] = "monotonic",
		NULL,
	};
	int clock = gmon_value_word(value, words);

	settings->clock = (enum gmon_trace_clock)clock;
	return clock < 0 ? "it must be auto, monotonic or none" : NULL;
}

const char *gmon_parse_trace_depth(struct gmon_trace_settings *settings, const char *value)
{
	uint64_t depth;

	if (!gmon_value_whole(value, 1, UINT32_MAX, &depth))
		return "it must be a whole number of calls, from 1 up";
	settings->depth = (uint32_t)depth;
	return NULL;
}

const char *gmon_parse_trace_libc(struct gmon_trace_settings *settings, const char *value)
{
	static const char problem[] =
		"it must be on, off, or a list of file, process, sleep and lock";
	/* In the order of enum gmon_libc_group. */
	static const char *const groups[] = { "file", "process", "sleep", "lock", NULL };
	static struct gmon_name_filter list;
	bool on;

	if (gmon_value_switch(value, &on)) {
		settings->libc_groups = on ? ~0U : 0;
		return NULL;
	}
	if (gmon_name_filter_parse(&list, value))
		return problem;
	for (unsigned i = 0; i < list.count; i++) {
		int group = gmon_value_word(list.text + list.patterns[i].start, groups);

		if (group < 0 || list.patterns[i].excludes)
			return problem;
		settings->libc_groups |= 1U << group;
	}
	return NULL;
}

const char *gmon_parse_trace_min(struct gmon_trace_settings *settings, const char *value)
{
	static const struct gmon_unit units[] = {
		{ "ns", 1 },	   { "us", 1000 },	{ "µs", 1000 },
		{ "ms", 1000000 }, { "s", 1000000000 }, { NULL, 0 },
	};
	const uint64_t day_ns = UINT64_C(86400000000000);

	if (!settings->clock)
		return "it needs time stamps, and GMON_TRACE_CLOCK is none";
	if (strcmp(value, "0") != 0 && (!gmon_value_quantity(value, units, &settings->least_ns) ||
					settings->least_ns > day_ns))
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

const char *gmon_parse_trace_size(struct gmon_trace_settings *settings, const char *value)
{
	return parse_size(value, &settings->size) ? NULL : SIZE_PROBLEM;
}

const char *gmon_parse_trace_ring(struct gmon_trace_settings *settings, const char *value)
{
	return parse_size(value, &settings->ring_size) ? NULL : SIZE_PROBLEM;
}

const char *gmon_parse_trace_threads(struct gmon_trace_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->threads, value);
}

const char *gmon_parse_trace_modules(struct gmon_trace_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->modules, value);
}

const char *gmon_parse_trace_functions(struct gmon_trace_settings *settings, const char *value)
{
	return gmon_name_filter_parse(&settings->functions, value);
}

const char *gmon_parse_trace_triggers(struct gmon_trace_settings *settings, const char *value)
{
	const char *problem = gmon_name_filter_parse(&settings->triggers, value);

	return problem || settings->triggers.has_inclusions ?
		       problem :
		       "it only excludes; name the functions to trace inside";
}

const char *gmon_parse_trace_plugin(struct gmon_trace_settings *settings, const char *value)
{
	return gmon_value_path(value, settings->plugin, sizeof(settings->plugin)) ?
		       NULL :
		       "the path is too long";
}
