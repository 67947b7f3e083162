/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <stdlib.h>

#include "message.h"
#include "variables.h"

static struct gmon_settings settings;

static void read_variable(const struct gmon_variable *variable)
{
	static struct gmon_settings before;
	const char *value = secure_getenv(variable->name);

	if (!value || !*value)
		return;
	before = settings;
	settings.trace.is_asked_for |= !variable->parse;

	const char *problem = gmon_variable_parse(variable, &settings, value);

	if (!problem)
		return;
	settings = before;
	gmon_message("ignoring %s=%.200s: %s", variable->name, value, problem);
}

const struct gmon_settings *gmon_settings(void)
{
	if (settings.rate_hz)
		return &settings;
	gmon_variables_set_defaults(&settings);
	GMON_FOR_EACH_VARIABLE (variable)
		read_variable(variable);
	return &settings;
}
