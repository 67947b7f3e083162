/* SPDX-License-Identifier: MIT */
/* A host for sanitizers and Valgrind: one scenario that is clean, and others with a real fault. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

enum { THREADS = 4, FORMATS = 2000, STACK_SIZE = 256 * 1024 };

static volatile sig_atomic_t received;
static jmp_buf escape;

FN int format(long number)
{
	char *text = malloc(32);
	int length = snprintf(text, 32, "%ld", number);

	free(text);
	return length;
}

FN void *work(void *unused)
{
	REPEAT (FORMATS)
		EXPECT(format(round_));
	BURN_MS(25);
	return unused;
}

static void run_threads(void *(*routine)(void *), void *argument)
{
	pthread_t threads[THREADS];

	for (size_t i = 0; i < THREADS; i++)
		EXPECT(!pthread_create(threads + i, NULL, routine, argument));
	for (size_t i = 0; i < THREADS; i++)
		EXPECT(!pthread_join(threads[i], NULL));
}

static void *meet_others(void *unused)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static pthread_cond_t all_here = PTHREAD_COND_INITIALIZER;
	static int arrived;

	pthread_mutex_lock(&lock);
	if (++arrived == THREADS)
		pthread_cond_broadcast(&all_here);
	while (arrived < THREADS) /* NOLINT(bugprone-infinite-loop): other threads add to it */
		pthread_cond_wait(&all_here, &lock);
	pthread_mutex_unlock(&lock);
	return unused;
}

static void count_signal(int signal)
{
	received += signal != 0;
}

static void use_signals(void)
{
	static char memory[STACK_SIZE];
	struct sigaction action = { .sa_handler = count_signal, .sa_flags = SA_ONSTACK }, old;
	stack_t stack;
	sigset_t all, before;

	EXPECT(!sigaltstack(&(stack_t){ .ss_sp = memory, .ss_size = STACK_SIZE }, &stack));
	EXPECT(!sigaction(SIGUSR1, &action, &old) && old.sa_handler == SIG_DFL);
	EXPECT(signal(SIGUSR2, count_signal) == SIG_DFL);
	sigfillset(&all);
	EXPECT(!sigprocmask(SIG_BLOCK, &all, &before) && !sigismember(&before, SIGURG));
	EXPECT(!pthread_sigmask(SIG_SETMASK, &before, &all) && sigismember(&all, SIGURG));
	raise(SIGUSR1);
	raise(SIGUSR2);
	EXPECT(received == 2 && !sigaltstack(&stack, NULL));
}

/* NOLINTNEXTLINE(misc-no-recursion): leaves open calls behind */
FN void jump_from(int depth)
{
	volatile char frame[512];

	frame[0] = (char)depth;
	if (!depth)
		longjmp(escape, 1);
	if (depth > 0)
		jump_from(depth - 1);
	EXPECT(frame[0] < 0);
}

static void use_library(void)
{
	void *library = dlopen("libm.so.6", RTLD_NOW);

	EXPECT(library && !dlclose(library));
}

static void use_child(void)
{
	int status, file = open("/dev/null", O_WRONLY);

	if (!fork()) {
		work(NULL);
		_exit(write(file, "x", 1) != 1);
	}
	EXPECT(wait(&status) > 0 && !status && !close(file));
}

static void clean(void)
{
	use_signals();
	use_library();
	if (!setjmp(escape))
		jump_from(20);
	run_threads(work, NULL);
	run_threads(work, NULL);
	run_threads(meet_others, NULL);
	use_child();
}

static void *free_later(void *block)
{
	pause();
	free(block);
	return NULL;
}

static void exit_before_threads_start(void)
{
	pthread_t thread;

	REPEAT (20)
		EXPECT(!pthread_create(&thread, NULL, free_later, malloc(100)) &&
		       !pthread_detach(thread));
}

static void *add(void *sum)
{
	work(NULL);
	REPEAT (1000)
		++*(volatile int *)sum;
	return NULL;
}

static void race(void)
{
	static int sum;

	run_threads(add, &sum);
}

static void *do_nothing(void *block)
{
	(void)block;
	return NULL;
}

static void leak(void)
{
	/* Stale words on the stack may point to the last few. */
	REPEAT (20)
		run_threads(do_nothing, malloc(100)); /* NOLINT(clang-analyzer-unix.Malloc) */
}

static void uninitialized(void)
{
	int *volatile block = malloc(sizeof(*block));

	work(NULL);
	if (*block) /* NOLINT(clang-analyzer-core.uninitialized.Branch): the fault */
		puts("not zero");
	free(block);
}

int main(int argc, char **argv)
{
	SCENARIO(clean);
	SCENARIO(exit_before_threads_start);
	SCENARIO(race);
	SCENARIO(leak);
	SCENARIO(uninitialized);
	return 1;
}
