/* SPDX-License-Identifier: MIT */
#include "os/signals.h"

#include "signal_context.h"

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

bool gmon_is_signal_return(const void *code)
{
	return gmon_code_is_signal_return(code);
}
