/* SPDX-License-Identifier: MIT */
#include "os/linux/wrappers.h"

#include <errno.h>
#include <link.h>

#include "arch.h"
#include "control.h"
#include "os/clock.h"
#include "os/copies.h"
#include "os/linux/host_action.h"
#include "os/linux/host_mask.h"
#include "os/linux/leak_checker.h"
#include "os/linux/next.h"
#include "os/linux/sample_clocks.h"
#include "os/linux/signal_stack.h"
#include "os/process.h"
#include "record/modules.h"
#include "record/own_address_space.h"
#include "record/record_lock.h"
#include "record/threads.h"

void gmon_wrappers_join_thread(void)
{
	if (!gmon_thread_self())
		return;
	gmon_host_mask_inherit(false);
	gmon_clocks_start_thread(&gmon_self->timer);
}

static void *start_thread(void *reserved)
{
	/* Without us, a leak checker would find it for as long as the thread runs. */
	static GMON_THREAD_LOCAL void *volatile argument;
	struct gmon_thread *thread = reserved;
	void *(*routine)(void *) = thread->launch.routine;
	bool masked = thread->launch.signal_masked;

	argument = thread->launch.argument;
	gmon_leak_checker_unwatch(&thread->launch.argument);
	gmon_thread_root = gmon_code_address((uintptr_t)__builtin_return_address(0));
	gmon_host_mask_inherit(masked);
	gmon_mutex_take(&thread->launch.preparing);

	/* A copy, because adopting may give the entry away. */
	struct gmon_perf_clock event = thread->launch.event;

	gmon_thread_adopt(thread);
	gmon_thread_record_watch_end(&gmon_self->record);
	gmon_clocks_start_with(&gmon_self->timer, &event);
	return routine(argument);
}

/* Ordinary. */
GMON_EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
			       void *(*routine)(void *), void *argument)
{
	bool has_joined = !gmon_is_spare_copy() && gmon_thread_self();
	struct gmon_thread *thread = has_joined ? gmon_thread_reserve() : NULL;

	if (!thread)
		return gmon_next()->pthread_create(id, attributes, routine, argument);
	thread->ready_time.started_ns = gmon_monotonic_ns();
	thread->launch.routine = routine;
	thread->launch.argument = argument;
	thread->launch.signal_masked = gmon_host_mask_is_recorded();
	gmon_leak_checker_watch(&thread->launch.argument);

	bool gets_event = gmon_clocks_admit_thread();

	thread->launch.event = (struct gmon_perf_clock){ 0 };
	thread->launch.preparing = 0;
	if (gets_event)
		gmon_mutex_take(&thread->launch.preparing);

	int error = gmon_next()->pthread_create(id, attributes, start_thread, thread);

	if (!error && gets_event) {
		gmon_clocks_open_for(*id, &thread->launch.event);
		gmon_mutex_release(&thread->launch.preparing);
	}
	if (error) {
		gmon_leak_checker_unwatch(&thread->launch.argument);
		gmon_thread_release(thread);
	}
	return error;
}

int gmon_wrappers_change_action(int number, const struct sigaction *action,
				struct sigaction *previous)
{
	int result = gmon_host_action_change(number, action, previous);

	if (number == GMON_SIGNAL && action)
		gmon_host_mask_review();
	return result;
}

GMON_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigaction(number, action, previous);
	return gmon_wrappers_change_action(number, action, previous);
}

/* Not through the public name, where a sanitizer would wait for a lock that it holds. */
static int change_action(int number, const struct sigaction *action, struct sigaction *previous)
{
	return gmon_first_copy()->change_action(number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags)
{
	struct sigaction action = {
		.sa_handler = handler,
		.sa_flags = (int)flags,
	};
	struct sigaction previous;

	if (handler == SIG_ERR) {
		errno = EINVAL;
		return SIG_ERR;
	}
	return change_action(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

GMON_EXPORT sighandler_t signal(int number, sighandler_t handler)
{
	if (number == GMON_SIGNAL)
		return set_handler(number, handler, SA_RESTART);

	/* What libc returns may be a handler of ours that stands in for the host's. */
	struct sigaction previous;

	if (change_action(number, NULL, &previous) ||
	    gmon_next()->signal(number, handler) == SIG_ERR)
		return SIG_ERR;
	return previous.sa_handler;
}

/* musl declares neither.  The first is what glibc turns signal into under strict ISO C. */
__typeof__(signal) __sysv_signal, sysv_signal;

GMON_EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
	return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

GMON_EXPORT sighandler_t sysv_signal(int number, sighandler_t handler)
{
	return __sysv_signal(number, handler);
}

GMON_EXPORT int sigignore(int number)
{
	return set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

GMON_EXPORT sighandler_t sigset(int number, sighandler_t handler)
{
	struct sigaction current;
	sigset_t only, before;
	bool holds = handler == SIG_HOLD;

	sigemptyset(&only);
	if (sigaddset(&only, number) || change_action(number, NULL, &current) ||
	    (!holds && set_handler(number, handler, 0) == SIG_ERR) ||
	    sigprocmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &only, &before))
		return SIG_ERR;
	return sigismember(&before, number) ? SIG_HOLD : current.sa_handler;
}

GMON_EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->pthread_sigmask(how, set, previous);
	return gmon_host_mask_change(gmon_next()->pthread_sigmask, how, set, previous);
}

GMON_EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigprocmask(how, set, previous);
	if (gmon_next()->sigprocmask)
		return gmon_host_mask_change(gmon_next()->sigprocmask, how, set, previous);

	int error = gmon_host_mask_change(gmon_next()->pthread_sigmask, how, set, previous);

	if (!error)
		return 0;
	errno = error;
	return -1;
}

/* A host that found our stack would not set up its own. */
GMON_EXPORT int sigaltstack(const stack_t *stack, stack_t *previous)
{
	if (gmon_is_spare_copy())
		return gmon_next()->sigaltstack(stack, previous);

	bool joined = gmon_self && gmon_process_is_owner();

	return gmon_signal_stack_change(joined ? gmon_self->altstack : NULL, stack, previous);
}

#ifdef PIC
static void review_modules(void *unused)
{
	(void)unused;
	gmon_modules_review();
}

/* The loader holds its lock meanwhile, so no other thread can unmap a module. */
static int review_with_loader_still(struct dl_phdr_info *module, size_t size, void *unused)
{
	(void)module;
	(void)size;
	gmon_with_record_lock(review_modules, unused);
	return 1;
}

/* Ordinary.  The next library at the same address must not count into this one's slots. */
GMON_EXPORT int dlclose(void *handle)
{
	int result = gmon_next()->dlclose(handle);

	if (!gmon_is_spare_copy())
		dl_iterate_phdr(review_with_loader_still, NULL);
	return result;
}

/* It skips the fork handlers.  In libc's archive, fork itself depends on it. */
GMON_EXPORT pid_t _Fork(void)
{
	pid_t pid = gmon_next()->_Fork();

	if (!pid && !gmon_is_spare_copy())
		gmon_control_enter_child();
	return pid;
}
#endif
