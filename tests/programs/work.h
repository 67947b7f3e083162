/* SPDX-License-Identifier: MIT */
/* What the profiled test programs share. */
#ifndef WORK_H
#define WORK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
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
	struct timespec now = { 0, 0 }; /* MemorySanitizer does not see what assembly writes */

#ifdef __x86_64__
	/* Without libc, a tick that falls in the system call is the enclosing function's too. */
	long number = SYS_clock_gettime;

	__asm__ volatile("syscall"
			 : "+a"(number), "+m"(now)
			 : "D"((long)CLOCK_THREAD_CPUTIME_ID), "S"(&now)
			 : "rcx", "r11");
#else
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
#endif
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

struct pace {
	long long start_us, length_us, turns, turns_before_look;
};

/* Looks at the clock again when the turns so far suggest that half of the rest has gone. */
static inline __attribute__((always_inline)) int has_time_left(struct pace *pace)
{
	if (pace->turns++ < pace->turns_before_look)
		return 1;

	long long spent_us = cpu_us() - pace->start_us;
	long long more = pace->turns * (pace->length_us - spent_us) / (2 * spent_us + 1);

	/* The first few turns say little about the speed. */
	pace->turns_before_look = pace->turns + (more < 4 * pace->turns ? more : 4 * pace->turns);
	return spent_us < pace->length_us;
}

/* Repeats a statement for that much CPU time.  It reads the clock as seldom as BURN_MS does. */
#define FOR_MS(ms)                                                                                 \
	for (struct pace pace_ = { cpu_us(), 1000L * (ms), 0, 0 }; has_time_left(&pace_);)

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
