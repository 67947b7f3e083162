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

GMON_HOOK_PATH static void use_ours(void **memory)
{
	stack_t stack;

	if (!*memory)
		*memory = gmon_stack_map(ALTSTACK_SIZE);
	if (!*memory)
		return;
	installed = *memory;
	stack.ss_sp = installed;
	stack.ss_size = ALTSTACK_SIZE;
	stack.ss_flags = 0;
	GMON_SYSCALL(sigaltstack, &stack, 0, 0, 0);
}

GMON_HOOK_PATH void gmon_altstack_install(void **memory)
{
	stack_t stack;

	stack.ss_flags = 0;
	GMON_SYSCALL(sigaltstack, 0, &stack, 0, 0);
	if (stack.ss_flags & SS_DISABLE)
		use_ours(memory);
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

static bool holds_a_sample(const stack_t *stack)
{
	size_t frame_size = getauxval(AT_MINSIGSTKSZ);
	/* On AArch64 the context alone is larger than the usual frame. */
	size_t least_size = sizeof(ucontext_t) + sizeof(siginfo_t);

	if (!frame_size)
		frame_size = least_size > USUAL_FRAME_SIZE ? least_size : USUAL_FRAME_SIZE;
	return !(stack->ss_flags & SS_DISABLE) &&
	       stack->ss_size >= SAMPLER_STACK_SIZE + HANDLER_STACK_SIZE + 2 * frame_size;
}

/* Signals are blocked, so none can find the small stack in place. */
static long change(void **memory, const stack_t *stack, stack_t *previous)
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
	if (stack && memory && !holds_a_sample(stack)) {
		replaced = stack->ss_flags & SS_DISABLE ? (stack_t){ 0 } : *stack;
		use_ours(memory);
	}
	if (previous)
		*previous = old;
	return 0;
}

int gmon_altstack_change(void **memory, const stack_t *stack, stack_t *previous)
{
	int error_before = errno;
	gmon_sigset mask = gmon_signals_block();
	long result = change(memory, stack, previous);

	gmon_signals_restore(mask);
	errno = result ? (int)-result : error_before;
	return result ? -1 : 0;
}
