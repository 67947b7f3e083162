/* SPDX-License-Identifier: MIT */
#include "altstack.h"

#include <errno.h>
#include <sys/auxv.h>

#include "annotate.h"
#include "kernel.h"

enum {
	/* The host's handlers may land here too.  Untouched pages cost nothing. */
	ALTSTACK_SIZE = 256 * 1024,
	/* What the kernel puts on the stack, where it does not say, and what we do. */
	USUAL_FRAME_SIZE = 3584,
	SAMPLER_STACK_SIZE = 2048,
	/* A sample may come on top of a handler of the host's. */
	HANDLER_STACK_SIZE = 4096,
};

static GMON_THREAD_LOCAL void *installed;

/* A stack of the host's that was too small, and that ours stands in for. */
static GMON_THREAD_LOCAL stack_t replaced;

static size_t frame_size = USUAL_FRAME_SIZE;

void gmon_altstacks_init(void)
{
	size_t stated = getauxval(AT_MINSIGSTKSZ);
	/* On AArch64 the context alone is larger than the usual frame. */
	size_t least = sizeof(ucontext_t) + sizeof(siginfo_t);

	if (stated)
		frame_size = stated;
	else if (least > frame_size)
		frame_size = least;
}

/* Puts ours in the place of the thread's stack, unless that holds a sample. */
GMON_HOOK_PATH static bool make_safe(void *memory, const stack_t *current)
{
	size_t size = current->ss_flags & SS_DISABLE ? 0 : current->ss_size;
	stack_t stack;

	if (size >= SAMPLER_STACK_SIZE + HANDLER_STACK_SIZE + 2 * frame_size)
		return true;
	stack.ss_sp = memory;
	stack.ss_size = ALTSTACK_SIZE;
	stack.ss_flags = 0;
	if (GMON_SYSCALL(sigaltstack, &stack, 0, 0, 0))
		return false;
	installed = memory;
	replaced.ss_sp = size ? current->ss_sp : NULL;
	replaced.ss_size = size;
	return true;
}

GMON_HOOK_PATH bool gmon_altstack_install(void **memory)
{
	stack_t stack;

	/* Even beside a good one, which the host may give up when there is no memory left. */
	if (!*memory)
		*memory = gmon_stack_map(ALTSTACK_SIZE);
	stack.ss_sp = NULL;
	stack.ss_size = 0;
	stack.ss_flags = 0;
	return *memory && !GMON_SYSCALL(sigaltstack, 0, &stack, 0, 0) && make_safe(*memory, &stack);
}

GMON_HOOK_PATH struct gmon_range gmon_altstack_range(void)
{
	stack_t stack;

	stack.ss_size = 0;
	stack.ss_sp = NULL;
	GMON_SYSCALL(sigaltstack, 0, &stack, 0, 0);
	return (struct gmon_range){ (uintptr_t)stack.ss_sp,
				    (uintptr_t)stack.ss_sp + stack.ss_size };
}

/* Signals are blocked, so none can find the small stack in place. */
static long change(void *memory, const stack_t *stack, stack_t *previous)
{
	stack_t old = { 0 };
	long result = GMON_SYSCALL(sigaltstack, stack, &old, 0, 0);

	if (result)
		return result;
	if (installed && old.ss_sp == installed) {
		int flags = replaced.ss_size ? old.ss_flags : SS_DISABLE;

		old = replaced;
		old.ss_flags = flags;
	}
	if (stack && memory)
		make_safe(memory, stack);
	if (previous)
		*previous = old;
	return 0;
}

int gmon_altstack_change(void *memory, const stack_t *stack, stack_t *previous)
{
	gmon_sigset mask = gmon_signals_block();
	long result = change(memory, stack, previous);

	gmon_signals_restore(mask);
	if (result)
		errno = (int)-result;
	return result ? -1 : 0;
}
