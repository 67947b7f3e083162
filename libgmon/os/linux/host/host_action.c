/* SPDX-License-Identifier: MIT */
#include "os/linux/host/host_action.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "os/control_lock.h"
#include "os/linux/host/host_handlers.h"
#include "os/linux/host/next.h"

static gmon_signal_handler *_Atomic our_handler;

/* The code in libc or the kernel that signal handlers return to. */
static _Atomic uintptr_t signal_return;

/*
 * The host's action.  Handlers read it without the control lock, so a writer fills the
 * copy that is not in use and then counts the version up.
 */
static struct sigaction host_actions[2];
static _Atomic unsigned version;

/* The host's action has SA_RESETHAND, and has run. */
static _Atomic bool one_shot_spent;

/*
 * The signals whose handlers the host wants to run with ours blocked.  That
 * would charge their time to whatever they interrupt, so while the host has no
 * use for our signal, it is left out of their masks, unless they ask for an
 * alternate stack, which may have no room for a sample.
 */
static _Atomic gmon_sigset opened;

/* The signals to whose handlers' masks we have added ours; see is_fault_handler. */
static _Atomic gmon_sigset closed;

static struct sigaction host_action(void)
{
	struct sigaction action;
	unsigned seen;

	do {
		seen = version;
		action = host_actions[seen % 2];
		atomic_thread_fence(memory_order_acquire);
	} while (seen != version);
	if (one_shot_spent)
		action.sa_handler = SIG_DFL;
	return action;
}

static bool has_handler(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

bool gmon_host_action_is_idle(void)
{
	struct sigaction action = host_action();

	return our_handler && !has_handler(&action);
}

static void close_handler_masks(void)
{
	struct sigaction action;

	for (int signal = 1; opened; signal++) {
		if (!(opened & GMON_SIGNAL_BIT(signal)))
			continue;
		opened &= ~GMON_SIGNAL_BIT(signal);
		if (gmon_next()->sigaction(signal, NULL, &action))
			continue;
		sigaddset(&action.sa_mask, GMON_SIGNAL);
		gmon_next()->sigaction(signal, &action, NULL);
	}
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
	if (!signal_return)
		signal_return = (uintptr_t)__builtin_return_address(0);
	our_handler(signal, info, context);
}

/* Go preempts its goroutines with our signal, and blocks all others meanwhile. */
static bool looks_like_go(const struct sigaction *action)
{
	return has_handler(action) && (action->sa_flags & SA_ONSTACK) &&
	       sigismember(&action->sa_mask, SIGSEGV);
}

static void set_host_action(const struct sigaction *action)
{
	/* A host's handler gets the stack, and the EINTR, that it asked for. */
	int shared_flags = SA_ONSTACK | SA_RESTART;
	struct sigaction ours = {
		.sa_sigaction = on_signal,
		.sa_flags = SA_SIGINFO |
			    (has_handler(action) ? action->sa_flags & shared_flags : shared_flags),
	};

	if (has_handler(action))
		close_handler_masks();
	gmon_host_handlers_stay(looks_like_go(action));
	host_actions[(version + 1) % 2] = *action;
	version++;
	one_shot_spent = false;
	sigfillset(&ours.sa_mask);
	/* A seccomp filter may trap the sampler's calls, and that kills if it is blocked. */
	sigdelset(&ours.sa_mask, SIGSYS);
	gmon_next()->libc_sigaction(GMON_SIGNAL, &ours, NULL);
}

void gmon_host_action_take(gmon_signal_handler *handler)
{
	struct sigaction current;

	if (our_handler || gmon_next()->libc_sigaction(GMON_SIGNAL, NULL, &current))
		return;
	our_handler = handler;
	set_host_action(&current);
}

/*
 * A fault's handler on an alternate stack may need all of it to print a backtrace, so it gets no
 * samples.  That is safe only without SA_NODEFER, where it must restore the mask if it jumps out.
 */
static bool is_fault_handler(int signal, const struct sigaction *action)
{
	return (action->sa_flags & (SA_ONSTACK | SA_NODEFER)) == SA_ONSTACK &&
	       (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
		signal == SIGABRT);
}

static void set_member(_Atomic gmon_sigset *set, int signal, bool is_member)
{
	if (is_member)
		*set |= GMON_SIGNAL_BIT(signal);
	else
		*set &= ~GMON_SIGNAL_BIT(signal);
}

/* These two return as sigaction does. */
static int read_action(int signal, struct sigaction *action)
{
	if (signal == GMON_SIGNAL && our_handler) {
		*action = host_action();
		return 0;
	}
	if (gmon_next()->sigaction(signal, NULL, action))
		return -1;
	gmon_host_handler_unwrap(signal, action);
	if (opened & GMON_SIGNAL_BIT(signal))
		sigaddset(&action->sa_mask, GMON_SIGNAL);
	if (closed & GMON_SIGNAL_BIT(signal))
		sigdelset(&action->sa_mask, GMON_SIGNAL);
	return 0;
}

/* Needs the control lock, and a signal that exists. */
static int write_action(int signal, const struct sigaction *action)
{
	if (signal == GMON_SIGNAL && our_handler) {
		set_host_action(action);
		return 0;
	}

	bool may_adjust = gmon_host_action_is_idle();
	bool blocks = may_adjust && sigismember(&action->sa_mask, GMON_SIGNAL);
	bool opens = blocks && !(action->sa_flags & SA_ONSTACK);
	bool closes = may_adjust && !blocks && is_fault_handler(signal, action);
	struct sigaction adjusted = *action;

	if (opens || closes)
		(opens ? sigdelset : sigaddset)(&adjusted.sa_mask, GMON_SIGNAL);
	if (signal != GMON_SIGNAL)
		gmon_host_handler_wrap(signal, &adjusted);
	if (gmon_next()->sigaction(signal, &adjusted, NULL))
		return -1;
	set_member(&opened, signal, opens);
	set_member(&closed, signal, closes);
	return 0;
}

int gmon_host_action_change(int signal, const struct sigaction *action, struct sigaction *previous)
{
	struct sigaction old;
	bool locked = action && gmon_control_lock();
	int result = read_action(signal, &old);

	if (!result && action)
		result = locked ? write_action(signal, action) :
				  gmon_next()->sigaction(signal, action, NULL);

	int error = errno;

	if (locked)
		gmon_control_unlock();
	if (result)
		errno = error;
	else if (previous)
		*previous = old;
	return result;
}

void gmon_host_action_run(siginfo_t *info, ucontext_t *context)
{
	struct sigaction action = host_action();
	gmon_sigset interrupted, added;

	if (!has_handler(&action))
		return;
	memcpy(&interrupted, &context->uc_sigmask, sizeof(interrupted));
	memcpy(&added, &action.sa_mask, sizeof(added));
	if (!(action.sa_flags & SA_NODEFER))
		added |= GMON_SIGNAL_BIT(GMON_SIGNAL);
	if ((unsigned)action.sa_flags & SA_RESETHAND)
		one_shot_spent = true;

	struct gmon_delivery delivery = { action.sa_sigaction, GMON_SIGNAL,	   info, context,
					  signal_return,       interrupted | added };

	if (gmon_host_handler_move(&delivery))
		return;
	gmon_signals_restore(delivery.mask);
	action.sa_sigaction(GMON_SIGNAL, info, context);
}
