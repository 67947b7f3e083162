/* SPDX-License-Identifier: MIT */
#include "kernel.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "annotate.h"

enum { LARGEST_ERROR_NUMBER = 4095 };

static _Atomic int owner_pid;

GMON_HOOK_PATH void *gmon_pages_map(size_t size)
{
	long result = gmon_syscall6(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return result < 0 && result >= -LARGEST_ERROR_NUMBER ? NULL : (void *)result;
}

GMON_HOOK_PATH void gmon_pages_unmap(void *pages, size_t size)
{
	GMON_SYSCALL(munmap, pages, size, 0, 0);
}

GMON_HOOK_PATH gmon_sigset gmon_signals_block(void)
{
	/* A fault that is blocked kills, where the host might have mended it. */
	gmon_sigset blocked = ~(GMON_SIGNAL_BIT(SIGSEGV) | GMON_SIGNAL_BIT(SIGBUS) |
				GMON_SIGNAL_BIT(SIGSYS) | GMON_SIGNAL_BIT(SIGTRAP));
	gmon_sigset previous = 0;

	GMON_SYSCALL(rt_sigprocmask, SIG_BLOCK, &blocked, &previous, sizeof(blocked));
	return previous;
}

GMON_HOOK_PATH void gmon_signals_restore(gmon_sigset mask)
{
	GMON_SYSCALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof(mask));
}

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
