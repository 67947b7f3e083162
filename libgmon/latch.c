/* SPDX-License-Identifier: MIT */
#include "latch.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>

#include "annotate.h"
#include "kernel.h"
#include "table.h"

enum { FREE, HELD, AWAITED };
enum { STACK_SIZE = 128 * 1024 };

struct call {
	void (*function)(void *);
	void *argument;
};

static _Atomic int latch;
static GMON_THREAD_LOCAL bool held;

/* The host's stack may be nearly full.  Untouched pages cost nothing. */
static _Alignas(64) char stack[STACK_SIZE];

GMON_HOOK_PATH static void take(void)
{
	int expected = FREE;

	if (atomic_compare_exchange_strong(&latch, &expected, HELD))
		return;
	while (atomic_exchange(&latch, AWAITED) != FREE)
		GMON_SYSCALL(futex, &latch, FUTEX_WAIT_PRIVATE, AWAITED, 0);
}

GMON_HOOK_PATH static void release(void)
{
	if (atomic_exchange(&latch, FREE) == AWAITED)
		GMON_SYSCALL(futex, &latch, FUTEX_WAKE_PRIVATE, 1, 0);
}

static void call_keeping_errno(void *argument)
{
	const struct call *call = argument;
	int error_before = errno;

	call->function(call->argument);
	errno = error_before;
}

GMON_HOOK_PATH bool gmon_latch_call(void (*function)(void *), void *argument)
{
	if (held) {
		function(argument);
		return true;
	}
	if (!gmon_process_is_owner())
		return false;

	gmon_sigset mask = gmon_signals_block();
	const struct gmon_table *table = gmon_hook_table;
	struct call call = { function, argument };

	take();
	held = true;
	/* The host may have a counted memcpy, and our calls of it are not its own. */
	gmon_hook_table = &gmon_empty_table.table;
	gmon_call_aside(call_keeping_errno, &call, stack + sizeof(stack));
	gmon_hook_table = table;
	held = false;
	release();
	gmon_signals_restore(mask);
	return true;
}

GMON_HOOK_PATH bool gmon_latch_is_held(void)
{
	return held;
}

void gmon_latch_reset(void)
{
	latch = FREE;
}
