/* SPDX-License-Identifier: MIT */
#include "os/linux/host/host_handlers.h"

#include "arch.h"
#include "os/linux/host/signal_stack.h"

static struct {
	gmon_signal_handler *_Atomic function;
	_Atomic bool lacks_siginfo;
} handlers[NSIG];

static _Atomic bool handlers_stay;

void gmon_host_handlers_stay(bool must_stay)
{
	handlers_stay = must_stay;
}

/* Our handler may also be called by a sanitizer's, or by one that has replaced it. */
static bool is_from_kernel(const struct gmon_delivery *delivery)
{
	return gmon_is_signal_return((const void *)gmon_code_address(delivery->return_address));
}

bool gmon_host_handler_move(const struct gmon_delivery *delivery)
{
	return !handlers_stay && is_from_kernel(delivery) && gmon_signal_stack_leave(delivery);
}

/* This is not inlined, so that on_signal can end in a tail call and leave no frame in stacks. */
__attribute__((noinline)) static bool move(gmon_signal_handler *handler, int signal,
					   siginfo_t *info, ucontext_t *context,
					   uintptr_t return_address)
{
	struct gmon_delivery delivery = { handler, signal, info, context, return_address, 0 };

	GMON_SYSCALL(rt_sigprocmask, SIG_BLOCK, 0, &delivery.mask, sizeof(delivery.mask));
	return gmon_host_handler_move(&delivery);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
	gmon_signal_handler *handler = handlers[signal].function;

	/* A handler that takes fewer arguments ignores the rest, as when the kernel calls it. */
	if (!move(handler, signal, info, context, (uintptr_t)__builtin_return_address(0)))
		handler(signal, info, context);
}

void gmon_host_handler_wrap(int signal, struct sigaction *action)
{
	if (action->sa_sigaction == on_signal)
		return;
	handlers[signal].lacks_siginfo = false;
	if (!(action->sa_flags & SA_ONSTACK) || action->sa_handler == SIG_DFL ||
	    action->sa_handler == SIG_IGN)
		return;
	handlers[signal].function = action->sa_sigaction;
	handlers[signal].lacks_siginfo = !(action->sa_flags & SA_SIGINFO);
	action->sa_sigaction = on_signal;
	action->sa_flags |= SA_SIGINFO;
}

void gmon_host_handler_unwrap(int signal, struct sigaction *action)
{
	bool is_wrapped = action->sa_sigaction == on_signal;

	/* SA_RESETHAND takes the handler away, but leaves the flags. */
	if (handlers[signal].lacks_siginfo && (is_wrapped || action->sa_handler == SIG_DFL))
		action->sa_flags &= ~SA_SIGINFO;
	if (is_wrapped)
		action->sa_sigaction = handlers[signal].function;
}
