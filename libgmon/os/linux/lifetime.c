/* SPDX-License-Identifier: MIT */
/* Ties the runtime to the life of the process: its start, forks, closed libraries and its exit. */
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#include "os/control_lock.h"
#include "os/events.h"
#include "os/linux/host/next.h"
#include "os/linux/host/signal_stack.h"
#include "os/linux/host/thread_wrapper.h"
#include "os/linux/reveal.h"
#include "os/linux/sampling/sample_clocks.h"
#include "os/own_image.h"
#include "os/process.h"
#include "os/runtime_instance.h"
#include "os/valgrind.h"

static void enter_child(void)
{
	gmon_process_claim();
	gmon_control_lock_reset();
	gmon_on_fork_child();
	gmon_clocks_start_thread();
}

/* In a static program the runtime's variables lie among the host's, and cannot be told apart. */
static void ignore_races_in_own_variables(void)
{
#ifdef PIC
	extern GMON_HIDDEN const char __ehdr_start[], _end[];

	gmon_valgrind_ignore_races(__ehdr_start, (uintptr_t)_end - (uintptr_t)__ehdr_start);
#endif
}

void gmon_process_start(void)
{
	int error_before = errno;

	ignore_races_in_own_variables();
	pthread_atfork(NULL, NULL, enter_child);
	gmon_thread_wrapper_init();
	gmon_signal_stacks_init();
	errno = error_before;
}

void gmon_process_prepare(void)
{
	gmon_next();
	gmon_image();
}

/* Unlike atexit, it need not tie the handler to this library. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

bool gmon_process_launched(void (*at_exit)(void *unused))
{
	if (gmon_reveal_names)
		gmon_reveal_names();
	/* The loader's handler, which runs the destructors, is added later and so runs sooner. */
	return !__cxa_atexit(at_exit, NULL, NULL);
}

#ifdef PIC

/* The loader holds its lock meanwhile, so no other thread can unmap a module. */
static int report_closing(struct dl_phdr_info *module, size_t size, void *unused)
{
	(void)module;
	(void)size;
	(void)unused;
	gmon_on_library_closed();
	return 1;
}

/* Ordinary.  The next library at the same address must not be taken for this one. */
GMON_EXPORT int dlclose(void *handle)
{
	int result = gmon_next()->dlclose(handle);

	if (!gmon_is_spare_copy())
		dl_iterate_phdr(report_closing, NULL);
	return result;
}

/*
 * _Fork skips the fork handlers.  A static program's cannot be wrapped, since fork depends on it.
 */
GMON_EXPORT pid_t _Fork(void)
{
	pid_t pid = gmon_next()->_Fork();

	if (!pid && !gmon_is_spare_copy())
		enter_child();
	return pid;
}

/* Signal-safe.  Shells end this way, and their records would look like those of a crash. */
GMON_EXPORT void _exit(int status)
{
	gmon_on_sudden_exit();
	gmon_next()->_exit(status);
	__builtin_unreachable();
}

GMON_EXPORT void _Exit(int status)
{
	gmon_on_sudden_exit();
	gmon_next()->_Exit(status);
	__builtin_unreachable();
}

#endif
