/* SPDX-License-Identifier: MIT */
/*
 * Linked into a program, this has it sampled thousands of times a second even where timers on
 * CPU time only tick.  It repeats the runtime's signal from a timer on the wall clock.
 */
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "work.h"

/* The runtime's wrapper would not really block it. */
static void change_mask(int how, const sigset_t *set)
{
	EXPECT(!syscall(SYS_rt_sigprocmask, how, set, NULL, sizeof(uint64_t)));
}

__attribute__((constructor)) static void sample_densely(void)
{
	const struct timespec period = { .tv_nsec = 200000 }, no_wait = { 0 };
	sigset_t only;
	siginfo_t sample;
	timer_t timer;

	sigemptyset(&only);
	sigaddset(&only, SIGURG);
	change_mask(SIG_BLOCK, &only);
	while (sigtimedwait(&only, &sample, &no_wait) != SIGURG || sample.si_code != SI_TIMER)
		;
	change_mask(SIG_UNBLOCK, &only);

	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGURG,
				  .sigev_value = sample.si_value };

	EXPECT(!timer_create(CLOCK_MONOTONIC, &event, &timer));
	EXPECT(!timer_settime(timer, 0, &(struct itimerspec){ period, period }, NULL));
}
