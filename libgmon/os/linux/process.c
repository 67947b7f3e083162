/* SPDX-License-Identifier: MIT */
#include "os/process.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include "common/format/gmon_out.h"
#include "os/clock.h"
#include "os/linux/kernel.h"

static _Atomic int owner_pid;

GMON_HOOK_PATH void gmon_process_claim(void)
{
	owner_pid = (int)GMON_SYSCALL(getpid, 0, 0, 0, 0);
}

GMON_HOOK_PATH int gmon_process_id(void)
{
	if (!owner_pid)
		gmon_process_claim();
	return owner_pid;
}

GMON_HOOK_PATH bool gmon_process_is_owner(void)
{
	return GMON_SYSCALL(getpid, 0, 0, 0, 0) == gmon_process_id();
}

GMON_HOOK_PATH uint64_t gmon_unique_number(void)
{
	static _Atomic uint64_t drawn;
	uint64_t now = gmon_real_time_ns();

	return gmon_mix(gmon_mix(gmon_mix(now) + (uint64_t)gmon_process_id()) +
			gmon_mix((uintptr_t)__builtin_thread_pointer()) + drawn++);
}

uint64_t gmon_children_cpu_ns(void)
{
	struct gmon_usage children = gmon_usage(RUSAGE_CHILDREN);

	return (uint64_t)(children.user_ns + children.system_ns);
}

void gmon_host_name(char *name, size_t size)
{
	struct utsname system = { 0 };

	if (!GMON_SYSCALL(uname, &system, 0, 0, 0))
		memcpy(name, system.nodename, strnlen(system.nodename, size - 1));
}

const char *gmon_program_name(void)
{
	return program_invocation_name;
}

bool gmon_process_is_sandboxed(void)
{
	return GMON_SYSCALL(prctl, PR_GET_SECCOMP, 0, 0, 0) > 0;
}
