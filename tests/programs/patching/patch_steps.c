/* SPDX-License-Identifier: MIT */
/* Unwinds from a signal handler at every instruction of some calls into patch_shapes.S. */
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <x86intrin.h>

#include "../work.h"

enum { TRAP_FLAG = 0x100, LONG_JUMP = 0xe9, MOST_FRAMES = 32 };

int tiny_with_padding(int), loops_near_start(int), calls_at_once(int), case_near_start(int);

static void *root;
static volatile int steps;

static void *last_frame(void)
{
	void *frames[MOST_FRAMES];

	return frames[backtrace(frames, MOST_FRAMES) - 1];
}

/* It gets to the root, or stops at a jump in the padding, or in a stub outside all modules. */
static void unwind(int signal)
{
	void *last = last_frame();
	Dl_info module;

	(void)signal;
	EXPECT(last == root || *(unsigned char *)last == LONG_JUMP || !dladdr(last, &module));
	steps++;
}

static FN void call_some(unsigned flags)
{
	__writeeflags(__readeflags() | flags);
	tiny_with_padding(1);
	loops_near_start(2);
	calls_at_once(0);
	case_near_start(2);
	__writeeflags(__readeflags() & ~(unsigned long)TRAP_FLAG);
}

int main(void)
{
	struct sigaction action = { .sa_handler = unwind };

	root = last_frame();
	sigaction(SIGTRAP, &action, NULL);
	/* The first count of an arc blocks signals, and a blocked trap is fatal. */
	call_some(0);
	call_some(TRAP_FLAG);
	EXPECT(steps > 100);
	return 0;
}
