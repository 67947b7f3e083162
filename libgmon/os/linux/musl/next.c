/* SPDX-License-Identifier: MIT */
#include "os/linux/host/next.h"

#include <stdlib.h>

#include "os/linux/kernel.h"

#ifdef PIC
#define NEXT(name, static_name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))
#else
#define NEXT(name, static_name) static_name

/* In musl's archive the public names are weak aliases of these. */
extern __typeof__(pthread_create) __pthread_create;
extern __typeof__(sigaction) __sigaction;
#endif

/* These two have no other name there, so ours hide them altogether. */

static int change_mask(int how, const sigset_t *set, sigset_t *previous)
{
	/* musl keeps three signals for itself, and does not show them. */
	gmon_sigset hidden = GMON_SIGNAL_BIT(32) | GMON_SIGNAL_BIT(33) | GMON_SIGNAL_BIT(34);
	int error = (int)-GMON_SYSCALL(rt_sigprocmask, how, set, previous, sizeof(hidden));

	if (!error && previous)
		*(gmon_sigset *)(void *)previous &= ~hidden;
	return error;
}

static sighandler_t set_handler(int number, sighandler_t handler)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART }, previous;

	// NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it is set before found is
	return gmon_next()->sigaction(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

const struct gmon_next *gmon_next(void)
{
	static struct gmon_next next = { .pthread_sigmask = change_mask, .signal = set_handler };
	static _Atomic bool found;

	if (!found) {
		next._Exit = NEXT(_Exit, NULL);
		next._exit = NEXT(_exit, NULL);
		next._Fork = NEXT(_Fork, NULL);
		next.dlclose = NEXT(dlclose, NULL);
		next.pthread_create = NEXT(pthread_create, __pthread_create);
		next.sigaction = NEXT(sigaction, __sigaction);
		next.sigaltstack = NEXT(sigaltstack, NULL);
		next.sigprocmask = NEXT(sigprocmask, NULL);
		next.libc_sigaction = next.sigaction;
		found = true;
	}
	return &next;
}

static void find_early(void)
{
	gmon_next();
}
GMON_RUN_FIRST(find_early);
