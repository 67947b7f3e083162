/* SPDX-License-Identifier: MIT */
/*
 * The startup object.  The flag links it into every module, beside a copy of
 * the hooks; the first to start opens the profile, and the last to end closes it.
 */
#include <gmon.h>
#include <limits.h>

#include "arch/hook_control.h"

extern GMON_HIDDEN struct gmon_hook_control gmon_hook_control;

static void gmon_crt_start(void)
{
	/*
	 * The runtime clips the range to the executable's code.  The function's plain name might be
	 * that of something else in a library of the program.
	 */
	if (gmon_module_attach(&gmon_hook_control))
		__monstartup(0, ULONG_MAX);
}
GMON_RUN_FIRST(gmon_crt_start);

/* Unlike an atexit handler, this runs after the module's destructors. */
static void gmon_crt_finish(void)
{
	if (gmon_module_detach(&gmon_hook_control))
		_mcleanup();
}
GMON_RUN_LAST(gmon_crt_finish);
