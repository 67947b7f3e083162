/* SPDX-License-Identifier: MIT */
/* A library to preload that wraps what the runtime wraps, and lists at exit what was called. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define WRAP(type, name, parameters, arguments)                                                    \
	static _Atomic bool saw_##name;                                                            \
                                                                                                   \
	type name parameters                                                                       \
	{                                                                                          \
		__typeof__(name) *next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);              \
                                                                                                   \
		saw_##name = true;                                                                 \
		return next arguments;                                                             \
	}                                                                                          \
                                                                                                   \
	__attribute__((destructor)) static void list_##name(void)                                  \
	{                                                                                          \
		if (saw_##name)                                                                    \
			puts(#name);                                                               \
	}

WRAP(int, close, (int fd), (fd))
WRAP(int, dlclose, (void *handle), (handle))
WRAP(int, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *lock), (condition, lock))
WRAP(int, pthread_create,
     (pthread_t * id, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument),
     (id, attributes, routine, argument))
WRAP(int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old), (how, set, old))
WRAP(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old),
     (number, action, old))
WRAP(int, sigaltstack, (const stack_t *stack, stack_t *old), (stack, old))
WRAP(sighandler_t, signal, (int number, sighandler_t handler), (number, handler))
WRAP(int, sigprocmask, (int how, const sigset_t *set, sigset_t *old), (how, set, old))
