/* SPDX-License-Identifier: MIT */
#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "common/settings/variables.h"
#include "os/process.h"
#include "os/valgrind.h"

static struct gmon_settings settings;

const struct gmon_settings *gmon_settings(void)
{
	if (settings.rate_hz)
		return &settings;

	const char *slash = strrchr(gmon_program_name(), '/');

	settings.program = slash ? slash + 1 : gmon_program_name();
	gmon_variables_set_defaults(&settings);
	GMON_FOR_EACH_VARIABLE (variable) {
		const char *problem = gmon_variable_read(variable, &settings);

		/* The host may have a getenv of its own, as bash does, which we must not call. */
		if (problem)
			gmon_message(GMON_IGNORING_VARIABLE, variable->name,
				     secure_getenv(variable->name), problem);
	}
	/* Samples would time Valgrind, and memcheck loses track of a thread on a signal stack. */
	if (gmon_valgrind_is_running())
		settings.clock = GMON_CLOCK_NONE;
	return &settings;
}
