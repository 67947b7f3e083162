/* SPDX-License-Identifier: MIT */
/* Sets an alternate stack that cannot hold a sample, before the runtime has started. */
#include <signal.h>

#include "../work.h"

enum { GUARD = 8192, SIZE = 2048 };

static char memory[GUARD + SIZE];

static void set_stack(void)
{
	sigaltstack(&(stack_t){ .ss_sp = memory + GUARD, .ss_size = SIZE }, NULL);
}
static void (*entry)(void) __attribute__((used, section(".preinit_array"))) = set_stack;

FN void work(void)
{
	BURN_MS(120);
}

int main(void)
{
	stack_t stack;

	work();
	EXPECT(!sigaltstack(NULL, &stack) && (stack.ss_size == SIZE || !stack.ss_sp));
	for (size_t i = 0; i < sizeof(memory); i++)
		EXPECT(!memory[i]);
	return 0;
}
