/* SPDX-License-Identifier: MIT */
/* The calibration's empty functions, for CPUs that trace only with -finstrument-functions. */
#include "arch/hook_calls.h"
#include "trace/events/calibration.h"

/* These are the library's hooks, whatever the program may define under their public names. */
GMON_HIDDEN void gmon_hook_enter(void (*function)(void), void *caller);
GMON_HIDDEN void gmon_hook_exit(void (*function)(void), void *caller);

GMON_HOOK_PATH void gmon_probe_plain(void)
{
}

GMON_HOOK_PATH static void probe_instrumented(void)
{
	void *caller = __builtin_return_address(0);

	gmon_count_call((uintptr_t)caller, (uintptr_t)probe_instrumented + 1);
	gmon_hook_enter(probe_instrumented, caller);
	gmon_hook_exit(probe_instrumented, caller);
}

gmon_probe *gmon_probe_for(enum gmon_site_kind hook)
{
	(void)hook;
	return probe_instrumented;
}
