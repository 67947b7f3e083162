/* SPDX-License-Identifier: MIT */
/* The functions that our wrappers stand in front of. */
#ifndef GMON_OS_LINUX_HOST_NEXT_H
#define GMON_OS_LINUX_HOST_NEXT_H

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

struct gmon_next {
	void (*_Exit)(int), (*_exit)(int); /* NULL in a static program */
	__typeof__(_Fork) *_Fork;
	__typeof__(siglongjmp) *__longjmp_chk; /* only in a dynamic program with glibc */
	__typeof__(dlclose) *dlclose;
	__typeof__(pthread_create) *pthread_create;
	__typeof__(pthread_sigmask) *pthread_sigmask;
	__typeof__(sigaction) *sigaction;
	__typeof__(sigaltstack) *sigaltstack; /* NULL in a static program */
	__typeof__(signal) *signal;
	__typeof__(sigprocmask) *sigprocmask; /* NULL in a static program too */
	/*
	 * libc's own, for the sampler's handler.  Another wrapper may not have started yet, and
	 * ThreadSanitizer's delays signals until the stack that they were to sample has gone.
	 */
	__typeof__(sigaction) *libc_sigaction;
};

/* The first call looks them up and is ordinary.  The library's constructor makes one. */
const struct gmon_next *gmon_next(void);

#endif
