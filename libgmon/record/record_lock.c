/* SPDX-License-Identifier: MIT */
#include "record/record_lock.h"

#include <errno.h>

#include "common/annotate.h"
#include "os/mutex.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/valgrind.h"
#include "record/arc_table.h"
#include "record/collector.h"

enum { STACK_SIZE = 128 * 1024 };

struct call {
	void (*function)(void *);
	void *argument;
};

static gmon_mutex mutex;
static GMON_THREAD_LOCAL bool held;

/* The host's stack may be nearly full.  Untouched pages cost nothing. */
static _Alignas(64) char stack[STACK_SIZE];

static void call_keeping_errno(void *argument)
{
	const struct call *call = argument;
	int error_before = errno;

	call->function(call->argument);
	errno = error_before;
}

GMON_HOOK_PATH void gmon_enter_runtime(void)
{
	GMON_TELL_COLLECTORS(enter_runtime, ());
}

GMON_HOOK_PATH void gmon_leave_runtime(void)
{
	GMON_TELL_COLLECTORS(leave_runtime, ());
}

GMON_HOOK_PATH bool gmon_with_record_lock(void (*function)(void *), void *argument)
{
	/*
	 * This comes first, because a child of clone may share its parent's thread-local variables.
	 */
	if (!gmon_process_is_owner())
		return false;
	if (held) {
		function(argument);
		return true;
	}

	gmon_sigset mask = gmon_signals_block();
	const struct gmon_arc_table *table = gmon_hook_table;
	struct call call = { function, argument };

	gmon_enter_runtime();
	gmon_mutex_take(&mutex);
	held = true;
	/* The host may have a counted memcpy, and our calls of it must not count as its own. */
	gmon_hook_table = &gmon_empty_table.table;
	gmon_call_on_stack(call_keeping_errno, &call,
			   gmon_valgrind_allow_stack(stack + sizeof(stack)));
	gmon_hook_table = table;
	held = false;
	gmon_mutex_release(&mutex);
	gmon_leave_runtime();
	gmon_signals_restore(mask);
	return true;
}

GMON_HOOK_PATH bool gmon_record_lock_is_held(void)
{
	return held;
}

void gmon_record_lock_reset(void)
{
	mutex = 0;
	gmon_hook_table = &gmon_empty_table.table;
}
