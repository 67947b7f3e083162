/* SPDX-License-Identifier: MIT */
/*
 * Functions that end in a jump to libc, and a caller that has work of its own there.
 * With LIBRARY it is just one of them.  It prints the microseconds that it has spent in clear.
 */
#include <sys/syscall.h>
#include <unistd.h>

#include "../work.h"

enum { ROUNDS = 4, NAP_US = 5000, CLEARS = 2000, SIZE = 256 * 1024 };

void in_library(void);

#ifdef LIBRARY
void in_library(void)
{
	usleep(NAP_US);
}
#else
char bytes[SIZE];
static const char *volatile text = "text";
static volatile size_t size = SIZE, length;

FN void direct(void)
{
	usleep(NAP_US);
}

FN void indirect(void)
{
	static const struct timespec nap = { 0, NAP_US * 1000L };

	syscall(SYS_nanosleep, &nap, NULL);
}

FN void inner(unsigned us)
{
	usleep(us);
}

FN void outer(void)
{
	inner(NAP_US);
}

FN size_t brief(void)
{
	return strlen(text);
}

FN void clear(void)
{
	memset(bytes, 1, size);
}

FN void sleeps(void)
{
	static void (*volatile pointer)(void) = indirect;

	direct();
	pointer();
	outer();
	length = brief();
	usleep(NAP_US);
	in_library();
	KEEP();
}

static inline long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

int main(void)
{
	REPEAT (ROUNDS)
		sleeps();

	long start_ns = now_ns();

	REPEAT (CLEARS)
		clear();
	printf("%ld\n", (now_ns() - start_ns) / 1000);
	return 0;
}
#endif
