/* SPDX-License-Identifier: MIT */
/*
 * Usage: cloned process|thread|vfork|fork.  Starts a task that has its creator's thread-local
 * storage, and makes calls in both.  With the first two they run at once.  It prints the sum of the
 * results.  The child of fork has no alternate signal stack, and leaves its calls to the parent.
 */
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 20000, STACK_SIZE = 256 * 1024 };

static _Atomic long sum;
static _Atomic int has_finished;

__attribute__((noinline)) static long leaf(long x)
{
	__asm__ volatile("" : "+r"(x));
	return x;
}

__attribute__((noinline)) static void calls(void)
{
	for (long i = 0; i < ROUNDS; i++)
		sum += leaf(i) - i + 1;
}

static int task(void *unused)
{
	(void)unused;
	calls();
	has_finished = 1;
	return 0;
}

int main(int argc, char **argv)
{
	static _Alignas(16) char stack[STACK_SIZE];

	if (argc != 2)
		return EXIT_FAILURE;
	calls();
	if (!strcmp(argv[1], "vfork")) {
		/* NOLINTBEGIN(clang-analyzer-*): the child's calls are what is tested */
		if (!vfork())
			_exit(task(NULL));
		/* NOLINTEND(clang-analyzer-*) */
	} else if (!strcmp(argv[1], "fork")) {
		if (syscall(SYS_sigaltstack, &(stack_t){ .ss_flags = SS_DISABLE }, NULL))
			return EXIT_FAILURE;
		if (!fork())
			_exit(EXIT_SUCCESS);
		task(NULL);
	} else {
		int flags = strcmp(argv[1], "thread") ? SIGCHLD : CLONE_THREAD | CLONE_SIGHAND;

		if (clone(task, stack + sizeof(stack), CLONE_VM | flags, NULL) < 0)
			return EXIT_FAILURE;
	}
	calls();

	int status = 0;

	wait(&status);
	while (!status && !has_finished)
		sched_yield();
	printf("%ld\n", sum);
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
