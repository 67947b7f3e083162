/* SPDX-License-Identifier: MIT */
/* Counted code runs before thread-local storage exists, and after main. */
#include "../work.h"

FN void step(void)
{
	KEEP();
}

static void (*resolve(void))(void)
{
	KEEP();
	return step;
}

void resolved(void) __attribute__((ifunc("resolve")));

__attribute__((constructor(101))) static void constructor(void)
{
	step();
	KEEP();
}

__attribute__((destructor(101))) static void destructor(void)
{
	step();
	KEEP();
}

static void exit_handler(void)
{
	step();
	KEEP();
}

static __attribute__((noreturn)) FN void leave(void)
{
	exit(0);
}

/* Its last instruction is a call, which returns to the next function. */
FN void ends_in_call(void)
{
	leave();
}

int main(void)
{
	atexit(exit_handler);
	REPEAT (5)
		resolved();
	ends_in_call();
}
