/* SPDX-License-Identifier: MIT */
/* A program that ends in the way that its argument names. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "../work.h"

FN void serve(void)
{
	BURN_MS(5);
}

FN void tick(void)
{
	KEEP();
}

static void *brief(void *unused)
{
	tick();
	return unused;
}

/* Writes how many ticks there have been, while its threads make the record grow. */
static void report_for_ever(void)
{
	for (long ticks = 0;; ticks += 1001) {
		pthread_t thread;

		dprintf(STDOUT_FILENO, "%ld\n", ticks);
		REPEAT (1000)
			tick();
		pthread_create(&thread, NULL, brief, NULL);
		pthread_join(thread, NULL);
	}
}

/* Serves once for each byte of its input, and echoes it. */
static void on_demand(void)
{
	for (char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
		serve();
		EXPECT(write(STDOUT_FILENO, &byte, 1) == 1);
	}
}

int main(int argc, char **argv)
{
	SCENARIO(report_for_ever);
	SCENARIO(on_demand);
	REPEAT (20)
		serve();
	if (!strcmp(argv[1], "abort"))
		abort();
	if (!strcmp(argv[1], "_exit"))
		_exit(0);
	if (!strcmp(argv[1], "quick_exit"))
		quick_exit(0);
	if (!strcmp(argv[1], "exec"))
		execlp("true", "true", (char *)NULL);
	if (!strcmp(argv[1], "fault"))
		*(volatile char *)(long)(argc - 2) = 0;
	return raise((int)strtol(argv[1], NULL, 10));
}
