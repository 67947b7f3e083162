/* SPDX-License-Identifier: MIT */
/*
 * A host that uses signals.  Each scenario passes in a plain build too, and
 * spends its time in work.
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

static volatile sig_atomic_t received;

FN void work(void)
{
	errno = EDOM;
	BURN_MS(120);
	EXPECT(errno == EDOM);
}

static void count_signal(int signal)
{
	(void)signal;
	received++;
}

static void all_default(void)
{
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	work();
}

static void all_ignored(void)
{
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_IGN);
	work();
	EXPECT(signal(SIGURG, SIG_DFL) == SIG_IGN);
}

static void own_sigurg(void)
{
	struct sigaction action = { .sa_handler = count_signal }, old;

	sigaction(SIGURG, &action, &old);
	EXPECT(old.sa_handler == SIG_DFL);
	work();
	EXPECT(received == 0);
	raise(SIGURG);
	EXPECT(received == 1);
	sigaction(SIGURG, NULL, &old);
	EXPECT(old.sa_handler == count_signal);
}

static void blocked_sigurg(void)
{
	sigset_t all, now;

	signal(SIGURG, count_signal);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	work();
	sigprocmask(SIG_BLOCK, NULL, &now);
	EXPECT(sigismember(&now, SIGURG));
	raise(SIGURG);
	EXPECT(received == 0);
	sigprocmask(SIG_UNBLOCK, &all, NULL);
	EXPECT(received == 1);
}

static void own_sigprof(void)
{
	signal(SIGPROF, count_signal);
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_usec = 10000 }, NULL);
	work();
	EXPECT(received == 1);
}

static void sigwait_sees_nothing(void)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	work();
	EXPECT(sigtimedwait(&all, NULL, &(struct timespec){ 0 }) == -1);
}

static void work_in_handler(int signal)
{
	(void)signal;
	work();
}

static void handler_with_full_mask(void)
{
	struct sigaction action = { .sa_handler = work_in_handler };

	sigfillset(&action.sa_mask);
	sigaction(SIGUSR1, &action, NULL);
	raise(SIGUSR1);
	sigaction(SIGUSR1, NULL, &action);
	EXPECT(sigismember(&action.sa_mask, SIGURG));
}

/* Too small for a signal frame, which is harmless until a signal uses it. */
static void tiny_alternate_stack(void)
{
	static char memory[2048];
	stack_t stack = { .ss_sp = memory, .ss_size = sizeof(memory) }, old;

	EXPECT(!sigaltstack(NULL, &old) && old.ss_flags == SS_DISABLE);
	sigaltstack(&stack, NULL);
	work();
}

/* Large enough for the handler, but not for a sample on top of it. */
static void small_alternate_stack(void)
{
	enum { GUARD = 8192 };
	static char memory[4 * GUARD];
	size_t stated = getauxval(AT_MINSIGSTKSZ);
	size_t size = (stated ? stated : sizeof(ucontext_t) + sizeof(siginfo_t)) + 4096;

	cpu_us(); /* lazy binding takes much stack */
	sigaltstack(&(stack_t){ .ss_sp = memory + GUARD, .ss_size = size }, NULL);
	sigaction(SIGUSR1,
		  &(struct sigaction){ .sa_handler = work_in_handler, .sa_flags = SA_ONSTACK },
		  NULL);
	raise(SIGUSR1);
	for (size_t i = 0; i < GUARD; i++)
		EXPECT(!memory[i]);
}

static void sleep_is_whole(void)
{
	work();
	REPEAT (50)
		EXPECT(!usleep(500));
}

static void exit_from_handler(int signal)
{
	(void)signal;
	/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): hosts do */
	exit(0);
}

static void exit_in_handler(void)
{
	work();
	signal(SIGALRM, exit_from_handler);
	ualarm(1000, 0);
	for (;;)
		free(strdup("so that the signal may find the heap in use"));
}

int main(int argc, char **argv)
{
	SCENARIO(all_default);
	SCENARIO(all_ignored);
	SCENARIO(own_sigurg);
	SCENARIO(blocked_sigurg);
	SCENARIO(own_sigprof);
	SCENARIO(sigwait_sees_nothing);
	SCENARIO(handler_with_full_mask);
	SCENARIO(tiny_alternate_stack);
	SCENARIO(small_alternate_stack);
	SCENARIO(sleep_is_whole);
	SCENARIO(exit_in_handler);
	return 1;
}
