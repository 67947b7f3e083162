/* SPDX-License-Identifier: MIT */
/* What the profiled test programs share. */
#ifndef WORK_H
#define WORK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>

#define FN __attribute__((noinline))

/* Keeps a call from being removed, merged or made a jump. */
#define KEEP() __asm__ volatile("" ::: "memory")

/*
 * Spends CPU time in the enclosing function.  It goes by the clock, so that
 * shares hold on a busy machine, but seldom reads it: a thread that does is
 * often preempted between ticks, unseen by its timer.
 */
#define BURN_MS(ms)                                                                                \
	for (long end_ = cpu_us() + 1000L * (ms), left_; (left_ = end_ - cpu_us()) > 0;)           \
		for (unsigned long steps_ = 400 * (left_ + 50), x_ = 3; steps_;                    \
		     steps_--, x_ = x_ * x_ + 1)                                                   \
	__asm__ volatile("" : "+r"(x_))

static inline __attribute__((always_inline)) long cpu_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* musl lacks these, and no test there switches contexts. */
#ifndef __GLIBC__
#define getcontext(...) abort()
#define makecontext(context, function, count) ((void)(function), abort())
#define swapcontext(...) abort()
#define closefrom(first)                                                                           \
	for (int fd_ = (first); fd_ < 1024; fd_++)                                                 \
	close(fd_)
#endif

#define REPEAT(times) for (long round_ = 0; round_ < (times); round_++)

#define EXPECT(condition)                                                                          \
	((condition) ?                                                                             \
		 (void)0 :                                                                         \
		 (fprintf(stderr, "line %d: not so: %s\n", __LINE__, #condition), _Exit(99)))

/* In main: runs the function if the first argument is its name. */
#define SCENARIO(name)                                                                             \
	if (argc > 1 && !strcmp(argv[1], #name))                                                   \
	return name(), 0

#endif
