/* SPDX-License-Identifier: MIT */
#include "host_action.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "kernel.h"
#include "lock.h"
#include "next.h"

static gmon_signal_handler *_Atomic our_handler;

/*
 * The host's action.  Handlers read it without the lock, so a writer fills the
 * copy that is not in use and then counts the version up.
 */
static struct sigaction host_actions[2];
static _Atomic unsigned version;
static _Atomic bool one_shot_spent;

/*
 * The signals whose handlers the host wants to run with ours blocked.  That
 * would charge their time to whatever they interrupt, so while the host has no
 * use for our signal, it is left out of their masks, unless they ask for an
 * alternate stack, which may have no room for a sample.
 */
static _Atomic gmon_sigset opened;

/* And those whose masks we add it to: see is_fault_handler. */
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

static void set_host_action(const struct sigaction *action)
{
	/* A host's handler gets the stack, and the EINTR, that it asked for. */
	int shared_flags = SA_ONSTACK | SA_RESTART;
	struct sigaction ours = {
		.sa_sigaction = our_handler,
		.sa_flags = SA_SIGINFO |
			    (has_handler(action) ? action->sa_flags & shared_flags : shared_flags),
	};

	if (has_handler(action))
		close_handler_masks();
	host_actions[(version + 1) % 2] = *action;
	version++;
	one_shot_spent = false;
	sigfillset(&ours.sa_mask);
	/* A seccomp filter may trap the sampler's calls, and that kills if it is blocked. */
	sigdelset(&ours.sa_mask, SIGSYS);
	gmon_next()->sigaction(GMON_SIGNAL, &ours, NULL);
}

void gmon_host_action_take(gmon_signal_handler *handler)
{
	struct sigaction current;

	if (our_handler || gmon_next()->sigaction(GMON_SIGNAL, NULL, &current))
		return;
	our_handler = handler;
	set_host_action(&current);
}

/*
 * One that runs on an alternate stack may need all of it, to print a backtrace.
 * Unless it has SA_NODEFER, it must restore the mask when it jumps out.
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

/* The action is NULL unless the lock is held.  Returns as sigaction does. */
static int change(int signal, const struct sigaction *action, struct sigaction *old)
{
	if (signal == GMON_SIGNAL && our_handler) {
		*old = host_action();
		if (action)
			set_host_action(action);
		return 0;
	}

	bool may_adjust = action && gmon_host_action_is_idle();
	bool blocks = may_adjust && sigismember(&action->sa_mask, GMON_SIGNAL);
	bool opens = blocks && !(action->sa_flags & SA_ONSTACK);
	bool closes = may_adjust && !blocks && is_fault_handler(signal, action);
	struct sigaction adjusted;

	if (opens || closes) {
		adjusted = *action;
		(opens ? sigdelset : sigaddset)(&adjusted.sa_mask, GMON_SIGNAL);
	}
	if (gmon_next()->sigaction(signal, opens || closes ? &adjusted : action, old))
		return -1;
	if (opened & GMON_SIGNAL_BIT(signal))
		sigaddset(&old->sa_mask, GMON_SIGNAL);
	if (closed & GMON_SIGNAL_BIT(signal))
		sigdelset(&old->sa_mask, GMON_SIGNAL);
	if (action) {
		set_member(&opened, signal, opens);
		set_member(&closed, signal, closes);
	}
	return 0;
}

int gmon_host_action_change(int signal, const struct sigaction *action, struct sigaction *previous)
{
	struct sigaction old;

	/* This also sets errno for a signal that does not exist. */
	if (change(signal, NULL, &old))
		return -1;
	if (action) {
		bool locked = gmon_lock();
		int result = locked ? change(signal, action, &old) :
				      gmon_next()->sigaction(signal, action, NULL);
		int error = errno;

		if (locked)
			gmon_unlock();
		if (result) {
			errno = error;
			return -1;
		}
	}
	if (previous)
		*previous = old;
	return 0;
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
	gmon_signals_restore(interrupted | added);
	if (action.sa_flags & SA_SIGINFO)
		action.sa_sigaction(GMON_SIGNAL, info, context);
	else
		action.sa_handler(GMON_SIGNAL);
}
