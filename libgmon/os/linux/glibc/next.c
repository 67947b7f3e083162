/* SPDX-License-Identifier: MIT */
#include "os/linux/host/next.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdbool.h>
#include <threads.h>

#include "common/annotate.h"

/*
 * In glibc's archive the public names are weak aliases of these, so a static
 * program can have our wrappers and these too, with no option to the linker.
 */
#define WEAK __attribute__((weak))
extern WEAK __typeof__(pthread_create) __pthread_create;
extern WEAK __typeof__(pthread_sigmask) __pthread_sigmask;
extern WEAK __typeof__(sigaction) __sigaction;
extern WEAK __typeof__(signal) __bsd_signal;

/* A weak name takes nothing from an archive; these functions use those above. */
static void (*const users_of_the_above[])(void) __attribute__((used)) = {
	(void (*)(void))thrd_create,
	(void (*)(void))siglongjmp,
	(void (*)(void))ssignal,
};

#ifndef PIC
/*
 * Once a static program has pthread_create, which we bring, GCC's libraries
 * take it to be threaded and call these by weak names, without testing them.
 */
static void (*const used_weakly_by_gcc[])(void) __attribute__((used)) = {
	(void (*)(void))pthread_cond_broadcast, (void (*)(void))pthread_cond_destroy,
	(void (*)(void))pthread_cond_init,	(void (*)(void))pthread_cond_wait,
	(void (*)(void))pthread_getspecific,	(void (*)(void))pthread_join,
	(void (*)(void))pthread_key_create,	(void (*)(void))pthread_key_delete,
	(void (*)(void))pthread_mutex_destroy,	(void (*)(void))pthread_mutex_init,
	(void (*)(void))pthread_mutex_lock,	(void (*)(void))pthread_mutex_trylock,
	(void (*)(void))pthread_mutex_unlock,	(void (*)(void))pthread_once,
	(void (*)(void))pthread_self,		(void (*)(void))pthread_setspecific,
};
#endif

static void *find_dynamic(const char *name)
{
	void *function = dlsym(RTLD_NEXT, name);

	/* Where libc was loaded before us, it is first and not next. */
	return function ? function : dlsym(RTLD_DEFAULT, name);
}

#define FIND(name, static_name)                                                                    \
	(next.name = __bsd_signal ? (static_name) :                                                \
				    __extension__(__typeof__(next.name)) find_dynamic(#name))

const struct gmon_next *gmon_next(void)
{
	static struct gmon_next next;
	static _Atomic bool found;

	if (!found) {
		FIND(_Exit, NULL);
		FIND(_exit, NULL);
		FIND(_Fork, NULL);
		FIND(__longjmp_chk, NULL);
		FIND(dlclose, NULL);
		FIND(pthread_create, __pthread_create);
		FIND(pthread_sigmask, __pthread_sigmask);
		FIND(sigaction, __sigaction);
		FIND(sigaltstack, NULL);
		FIND(signal, __bsd_signal);
		FIND(sigprocmask, NULL);
		next.libc_sigaction = __sigaction;
		found = true;
	}
	return &next;
}

static void find_early(void)
{
	gmon_next();
}
GMON_RUN_FIRST(find_early);
