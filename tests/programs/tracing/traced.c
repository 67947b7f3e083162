/* SPDX-License-Identifier: MIT */
/* Programs whose traces are known.  The scenarios themselves are not traced. */
#include <errno.h>
#include <fcntl.h>
#include <gmon.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

#define UNTRACED __attribute__((noinline, no_instrument_function))

FN void leaf(void)
{
	KEEP();
}

FN void inner(void)
{
	leaf();
	KEEP();
}

FN void outer(void)
{
	inner();
	leaf();
	KEEP();
}

FN void other(void)
{
	inner();
	KEEP();
}

FN void burn(void)
{
	BURN_MS(100);
}

/* GCC makes this a jump into libc. */
FN void nap(void)
{
	usleep(100 * 1000);
}

FN void slow(void)
{
	leaf();
	burn();
	nap();
	KEEP();
}

UNTRACED static void small(void)
{
	outer();
	other();
}

UNTRACED static void timed(void)
{
	outer();
	slow();
	outer();
}

UNTRACED static void many(void)
{
	gmon_trace_mark("first");
	REPEAT (100000)
		outer();
	other();
}

FN void *named(void *name)
{
	pthread_setname_np(pthread_self(), name);
	outer();
	return NULL;
}

UNTRACED static void run_thread(void *(*routine)(void *), void *argument)
{
	pthread_t thread;

	EXPECT(!pthread_create(&thread, NULL, routine, argument) && !pthread_join(thread, NULL));
}

UNTRACED static void threads(void)
{
	leaf();
	run_thread(named, "reader");
	inner();
	run_thread(named, "writer");
}

UNTRACED static void many_threads(void)
{
	REPEAT (3000)
		run_thread(named, "brief");
}

FN void *busy(void *unused)
{
	REPEAT (200000)
		outer();
	return unused;
}

UNTRACED static void threads_at_once(void)
{
	pthread_t all[4];

	REPEAT (4)
		pthread_create(&all[round_], NULL, busy, NULL);
	REPEAT (4)
		pthread_join(all[round_], NULL);
}

FN void stopper(void)
{
	gmon_trace_mark("before");
	gmon_trace_pause();
	gmon_trace_pause();
	gmon_trace_mark("unseen");
	outer();
	KEEP();
}

UNTRACED static void pause_and_resume(void)
{
	errno = EDOM;
	gmon_trace_resume();
	stopper();
	outer();
	gmon_trace_resume();
	gmon_trace_resume();
	gmon_trace_mark("line\nbreak");
	leaf();
	moncontrol(0);
	outer();
	moncontrol(1);
	inner();
	EXPECT(errno == EDOM);
}

UNTRACED static void reopened(void)
{
	many();
	_mcleanup();
	outer();
	monstartup(0, ~0UL);
	inner();
}

UNTRACED static void on_demand(void)
{
	for (char byte;
	     leaf(), write(STDOUT_FILENO, ".", 1) == 1 && read(STDIN_FILENO, &byte, 1) == 1;)
		outer();
}

FN void forker(void)
{
	pid_t child = fork();

	if (child) {
		waitpid(child, NULL, 0);
		leaf();
	} else {
		inner();
	}
	KEEP();
}

UNTRACED static void forks(void)
{
	outer();
	forker();
}

static int pipes[2][2];

UNTRACED static void *echo(void *unused)
{
	for (char byte; syscall(SYS_read, pipes[0][0], &byte, 1) == 1;)
		syscall(SYS_write, pipes[1][1], &byte, 1);
	return unused;
}

FN void request(void)
{
	char byte = 0;

	syscall(SYS_write, pipes[0][1], &byte, 1);
	syscall(SYS_read, pipes[1][0], &byte, 1);
}

FN void compute(void)
{
	BURN_MS(1);
}

UNTRACED static void brief_waits(void)
{
	pthread_t thread;

	EXPECT(!pipe(pipes[0]) && !pipe(pipes[1]) && !pthread_create(&thread, NULL, echo, NULL));
	REPEAT (100) {
		for (int i = 0; i < 200; i++)
			request();
		compute();
	}
}

UNTRACED static void no_descriptors(void)
{
	many();
	closefrom(3);
	many();
	for (int fd = open("/dev/null", O_RDONLY), first = fd; fd >= 0; fd = dup(first))
		EXPECT(first == 3);
	many();
	closefrom(3);
}

FN void use_libc(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	char bytes[4];
	int fd = open("data.csv", O_RDWR | O_CREAT, 0640);

	EXPECT(write(fd, "a,b\n", 4) == 4 && read(fd, bytes, sizeof(bytes)) == 0 && !close(fd));
	EXPECT(open((const char *)(long)fd, O_RDONLY) == -1 && errno == EFAULT);
	EXPECT(!pthread_mutex_lock(&mutex) && !pthread_mutex_unlock(&mutex) && !usleep(1));
	EXPECT(system("exit 3") == 3 << 8); /* NOLINT(cert-env33-c) */
}

UNTRACED int main(int argc, char **argv)
{
	SCENARIO(small);
	SCENARIO(timed);
	SCENARIO(many);
	SCENARIO(threads);
	SCENARIO(many_threads);
	SCENARIO(threads_at_once);
	SCENARIO(pause_and_resume);
	SCENARIO(reopened);
	SCENARIO(on_demand);
	SCENARIO(forks);
	SCENARIO(brief_waits);
	SCENARIO(no_descriptors);
	SCENARIO(use_libc);
	return 1;
}
