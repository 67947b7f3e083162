/* SPDX-License-Identifier: MIT */
/* The library's side of the hooks, on CPUs that trace only with -finstrument-functions. */
#include "count/count.h"
#include "trace/events/calibration.h"

/* The hooks themselves, whatever the program may define under their names. */
GMON_HIDDEN void gmon_hook_enter(void (*function)(void), void *caller);
GMON_HIDDEN void gmon_hook_exit(void (*function)(void), void *caller);

GMON_HOOK_PATH void gmon_probe_plain(void)
{
}

GMON_HOOK_PATH static void probe_paired(void)
{
	void *caller = __builtin_return_address(0);

	gmon_count_call((uintptr_t)caller, (uintptr_t)probe_paired + 1);
	gmon_hook_enter(probe_paired, caller);
	gmon_hook_exit(probe_paired, caller);
}

gmon_probe *gmon_probe_for(enum gmon_site_kind hook)
{
	(void)hook;
	return probe_paired;
}
