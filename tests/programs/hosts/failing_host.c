/* SPDX-License-Identifier: MIT */
/*
 * Makes the runtime need all that it can: threads, a child, plugins that share an
 * address, a record that grows, and trace blocks.  One thing happens at a time, so
 * the runtime's calls come in much the same order in each run.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

#define EMPTY(name)                                                                                \
	FN static void name(void)                                                                  \
	{                                                                                          \
		KEEP();                                                                            \
	}

EMPTY(in_main)
EMPTY(in_thread)
EMPTY(in_child)
EMPTY(in_handler)
EMPTY(callback)
EMPTY(from_many_places)

#define FOUR_TIMES(code) code code code code

static void on_signal(int number)
{
	(void)number;
	in_handler();
	KEEP();
}

static void use_plugin(const char *path, const char *name, long calls)
{
	void *plugin = dlopen(path, RTLD_NOW);

	EXPECT(plugin);

	void (*entry)(void (*)(void)) = dlsym(plugin, name);

	REPEAT (calls)
		entry(callback);
	EXPECT(!dlclose(plugin));
}

static void *run_thread(void *unused)
{
	REPEAT (5000)
		in_thread();
	return unused;
}

static void use_thread(void)
{
	pthread_t thread;

	EXPECT(!pthread_create(&thread, NULL, run_thread, NULL));
	EXPECT(!pthread_join(thread, NULL));
}

static void use_child(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		use_plugin("./first.so", "first", 10);
		REPEAT (9000)
			in_child();
		exit(3);
	}
	EXPECT(waitpid(child, &status, 0) == child && status == 3 << 8);
}

static void expect_own_state(void)
{
	sigset_t mask;

	EXPECT(!sigprocmask(SIG_BLOCK, NULL, &mask) && sigisemptyset(&mask));
	EXPECT(dup(STDOUT_FILENO) == STDERR_FILENO + 1);
}

/* With an argument it ends without exit handlers, and leaves its live record. */
int main(int argc, char **argv)
{
	(void)argv;
	errno = EDOM;
	REPEAT (20000)
		in_main();
	FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(from_many_places();))))
	EXPECT(errno == EDOM);
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	use_plugin("./first.so", "first", 100);
	use_plugin("./second.so", "second", 200);
	use_thread();
	use_thread();
	use_child();
	BURN_MS(2);
	expect_own_state();
	puts("finished");
	fflush(stdout);
	if (argc > 1)
		_exit(7);
	return 7;
}
