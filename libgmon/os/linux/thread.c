/* SPDX-License-Identifier: MIT */
#include "os/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "os/linux/raw_file.h"
#include "os/process.h"
#include "os/signals.h"

GMON_HOOK_PATH int gmon_thread_id(void)
{
	return (int)GMON_SYSCALL(gettid, 0, 0, 0, 0);
}

GMON_HOOK_PATH bool gmon_thread_is_main(void)
{
	return gmon_thread_id() == gmon_process_id();
}

GMON_HOOK_PATH bool gmon_thread_name(char name[GMON_THREAD_NAME_SIZE])
{
	return !GMON_SYSCALL(prctl, PR_GET_NAME, name, 0, 0);
}

intptr_t gmon_thread_local_offset(const void *variable)
{
	return (intptr_t)((uintptr_t)variable - (uintptr_t)__builtin_thread_pointer());
}

/*
 * A child of vfork has its parent's storage too, but the parent waits meanwhile.  The kernel lets
 * only such a child keep the alternate signal stack, which every thread that we know has.
 */
GMON_HOOK_PATH bool gmon_thread_intrudes_on(int id)
{
	return gmon_thread_id() != id && !gmon_signal_stack_range().high;
}

void gmon_thread_call_uncancelled(void (*function)(void *), void *argument)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	function(argument);
	pthread_setcancelstate(state, NULL);
}

GMON_HOOK_PATH bool gmon_thread_has_ended(int id)
{
	return GMON_SYSCALL(tgkill, gmon_process_id(), id, 0, 0) == -ESRCH;
}

static long read_task_file(int id, const char *file, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/task/%d/%s", id, file);
	return gmon_file_read_start(path, text, size);
}

bool gmon_thread_name_of(int id, char name[GMON_THREAD_NAME_SIZE])
{
	long length = read_task_file(id, "comm", name, GMON_THREAD_NAME_SIZE);

	if (length > 0)
		name[length - 1] = '\0'; /* in place of the line's end */
	return length > 0;
}

/* The file has three numbers: the time on a CPU, the time ready, and the turns on a CPU. */
bool gmon_thread_ready_ns(int id, uint64_t *ready_ns)
{
	char text[64] = "";
	const char *at = text;
	uint64_t number = 0;

	read_task_file(id, "schedstat", text, sizeof(text) - 1);
	while (*at && *at++ != ' ')
		;
	for (; *at >= '0' && *at <= '9'; at++)
		number = number * 10 + (uint64_t)(*at - '0');
	/* A kernel that keeps no statistics says that the thread never had a turn. */
	if (*at != ' ' || at[1] == '0')
		return false;
	*ready_ns = number;
	return true;
}
