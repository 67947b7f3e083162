/* SPDX-License-Identifier: MIT */
/*
 * The startup object.  The flag links it into every module, beside a copy of
 * the hooks; only in the executable does it open and close the profile.
 */
#include <gmon.h>
#include <limits.h>

#include "gate.h"

extern GMON_HIDDEN struct gmon_gate gmon_gate;

static bool in_executable;

static void gmon_crt_start(void)
{
	in_executable = gmon_module_attach(&gmon_gate);
	/* The runtime clips the range to the executable's code. */
	if (in_executable)
		monstartup(0, ULONG_MAX);
}
GMON_RUN_FIRST(gmon_crt_start);

/* Unlike an atexit handler, this runs after the program's destructors. */
static void gmon_crt_finish(void)
{
	if (in_executable)
		_mcleanup();
	gmon_module_detach(&gmon_gate);
}
GMON_RUN_LAST(gmon_crt_finish);
