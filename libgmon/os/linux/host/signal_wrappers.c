/* SPDX-License-Identifier: MIT */
/* Stands in front of libc's signal functions, so that the host sees only its own settings. */
#include <errno.h>

#include "os/linux/host/host_action.h"
#include "os/linux/host/host_mask.h"
#include "os/linux/host/next.h"
#include "os/linux/host/signal_stack.h"
#include "os/runtime_instance.h"

int gmon_change_signal_action(int number, const struct sigaction *action,
			      struct sigaction *previous)
{
	int result = gmon_host_action_change(number, action, previous);

	if (number == GMON_SIGNAL && action)
		gmon_host_mask_review();
	return result;
}

GMON_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigaction(number, action, previous);
	return gmon_change_signal_action(number, action, previous);
}

/* Not through the public name, where a sanitizer would wait for a lock that it holds. */
static int change_action(int number, const struct sigaction *action, struct sigaction *previous)
{
	return gmon_first_copy()->change_action(number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags)
{
	struct sigaction action = {
		.sa_handler = handler,
		.sa_flags = (int)flags,
	};
	struct sigaction previous;

	if (handler == SIG_ERR) {
		errno = EINVAL;
		return SIG_ERR;
	}
	return change_action(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

GMON_EXPORT sighandler_t signal(int number, sighandler_t handler)
{
	if (number == GMON_SIGNAL)
		return set_handler(number, handler, SA_RESTART);

	/* What libc returns may be a handler of ours that stands in for the host's. */
	struct sigaction previous;

	if (change_action(number, NULL, &previous) ||
	    gmon_next()->signal(number, handler) == SIG_ERR)
		return SIG_ERR;
	return previous.sa_handler;
}

/* musl declares neither.  The first is what glibc turns signal into under strict ISO C. */
__typeof__(signal) __sysv_signal, sysv_signal;

GMON_EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
	return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

GMON_EXPORT sighandler_t sysv_signal(int number, sighandler_t handler)
{
	return __sysv_signal(number, handler);
}

GMON_EXPORT int sigignore(int number)
{
	return set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

GMON_EXPORT sighandler_t sigset(int number, sighandler_t handler)
{
	struct sigaction current;
	sigset_t only, before;
	bool holds = handler == SIG_HOLD;

	sigemptyset(&only);
	if (sigaddset(&only, number) || change_action(number, NULL, &current) ||
	    (!holds && set_handler(number, handler, 0) == SIG_ERR) ||
	    sigprocmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &only, &before))
		return SIG_ERR;
	return sigismember(&before, number) ? SIG_HOLD : current.sa_handler;
}

GMON_EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->pthread_sigmask(how, set, previous);
	return gmon_host_mask_change(gmon_next()->pthread_sigmask, how, set, previous);
}

GMON_EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigprocmask(how, set, previous);
	if (gmon_next()->sigprocmask)
		return gmon_host_mask_change(gmon_next()->sigprocmask, how, set, previous);

	int error = gmon_host_mask_change(gmon_next()->pthread_sigmask, how, set, previous);

	if (!error)
		return 0;
	errno = error;
	return -1;
}

/* A host that found our stack would not set up its own. */
GMON_EXPORT int sigaltstack(const stack_t *stack, stack_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigaltstack(stack, previous);

	return gmon_signal_stack_change(stack, previous);
}
