/* SPDX-License-Identifier: MIT */
/*
 * Usage: many_threads THREADS ROUNDS
 * So many threads, all alive at once, each run call_all twice.  Then the main thread runs it so
 * many times.  The benchmark writes that function.
 */
#include <pthread.h>
#include <stdlib.h>

void call_all(void);

static pthread_barrier_t all_have_called;

static void *run(void *unused)
{
	call_all();
	call_all();
	pthread_barrier_wait(&all_have_called);
	return unused;
}

int main(int argc, char **argv)
{
	unsigned threads = argc == 3 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
	pthread_t thread;

	if (argc != 3 || pthread_barrier_init(&all_have_called, NULL, threads + 1))
		return 2;
	while (threads--)
		if (pthread_create(&thread, NULL, run, NULL))
			return 1;
	pthread_barrier_wait(&all_have_called);
	for (long rounds = strtol(argv[2], NULL, 10); rounds > 0; rounds--)
		call_all();
	return 0;
}
