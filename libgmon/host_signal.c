/* SPDX-License-Identifier: MIT */
#include "host_signal.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "lock.h"
#include "next.h"
#include "thread.h"

static gmon_signal_handler *_Atomic our_handler;
static GMON_THREAD_LOCAL volatile bool masked;

/*
 * The host's action.  Handlers read it without the lock, so a writer fills the
 * copy that is not in use and then counts the version up.
 */
static struct sigaction host_actions[2];
static _Atomic unsigned version;
static _Atomic bool one_shot_spent;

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

static void set_host_action(const struct sigaction *action)
{
	struct sigaction ours = {
		.sa_sigaction = our_handler,
		.sa_flags = SA_SIGINFO | SA_ONSTACK,
	};

	host_actions[(version + 1) % 2] = *action;
	version++;
	one_shot_spent = false;

	/* A host's handler may be there to interrupt a system call. */
	if (!has_handler(action) || (action->sa_flags & SA_RESTART))
		ours.sa_flags |= SA_RESTART;
	sigfillset(&ours.sa_mask);
	gmon_next()->sigaction(GMON_SIGNAL, &ours, NULL);
}

void gmon_host_signal_take(gmon_signal_handler *handler)
{
	struct sigaction current;

	if (our_handler || gmon_next()->sigaction(GMON_SIGNAL, NULL, &current))
		return;
	our_handler = handler;
	set_host_action(&current);
}

bool gmon_host_signal_taken(void)
{
	return our_handler;
}

int gmon_host_signal_action(const struct sigaction *action,
			    struct sigaction *previous)
{
	struct sigaction old;
	bool locked = gmon_lock();
	int result = 0;

	if (locked && our_handler) {
		old = host_action();
		if (action)
			set_host_action(action);
	} else {
		result = gmon_next()->sigaction(GMON_SIGNAL, action, &old);
		if (!result && our_handler && old.sa_sigaction == our_handler)
			old = host_action();
	}
	if (locked)
		gmon_unlock();
	if (!result && previous)
		*previous = old;
	return result;
}

static void mute_own_timer(bool muted)
{
	if (gmon_self.thread && gmon_process_is_owner())
		gmon_timer_mute(&gmon_self.thread->timer, muted);
}

/* Makes the blocking real, and leaves the signal pending as it would have been. */
static void defer(siginfo_t *info, ucontext_t *context)
{
	long pid = GMON_SYSCALL(getpid, 0, 0, 0, 0);

	mute_own_timer(true);
	sigaddset(&context->uc_sigmask, GMON_SIGNAL);
	masked = false;
	if (info->si_code == SI_TKILL)
		GMON_SYSCALL(rt_tgsigqueueinfo, pid,
			     GMON_SYSCALL(gettid, 0, 0, 0, 0), GMON_SIGNAL, info);
	else if (GMON_SYSCALL(rt_sigqueueinfo, pid, GMON_SIGNAL, info, 0))
		/* Only the main thread may pass on another sender's details. */
		GMON_SYSCALL(kill, pid, GMON_SIGNAL, 0, 0);
}

static void run_host_handler(const struct sigaction *action, siginfo_t *info,
			     ucontext_t *context)
{
	gmon_sigset interrupted, added;

	memcpy(&interrupted, &context->uc_sigmask, sizeof(interrupted));
	memcpy(&added, &action->sa_mask, sizeof(added));
	if (!(action->sa_flags & SA_NODEFER))
		added |= GMON_SIGNAL_BIT(GMON_SIGNAL);
	if ((unsigned)action->sa_flags & SA_RESETHAND)
		one_shot_spent = true;
	gmon_signals_restore(interrupted | added);
	if (action->sa_flags & SA_SIGINFO)
		action->sa_sigaction(GMON_SIGNAL, info, context);
	else
		action->sa_handler(GMON_SIGNAL);
}

void gmon_host_signal_deliver(siginfo_t *info, ucontext_t *context)
{
	struct sigaction action = host_action();

	if (masked)
		defer(info, context);
	else if (has_handler(&action))
		run_host_handler(&action, info, context);
}

/*
 * The record goes stale when sigreturn or siglongjmp restores a mask, which a
 * host that waits for its handler to run could not bear.
 */
static bool may_stay_unblocked(void)
{
	struct sigaction action = host_action();

	return our_handler && !has_handler(&action);
}

int gmon_host_signal_mask(int how, const sigset_t *set, sigset_t *previous)
{
	bool was_masked = masked, stays_open = false;
	bool listed = set && sigismember(set, GMON_SIGNAL);
	bool affected = how == SIG_SETMASK ?
				set != NULL :
				listed && (how == SIG_BLOCK || how == SIG_UNBLOCK);
	sigset_t adjusted;

	if (affected && gmon_process_is_owner()) {
		bool blocks = listed && how != SIG_UNBLOCK;

		masked = blocks && may_stay_unblocked();
		stays_open = !blocks || (masked && how == SIG_SETMASK);
		if (masked) {
			adjusted = *set;
			sigdelset(&adjusted, GMON_SIGNAL);
			set = &adjusted;
		} else if (blocks) {
			mute_own_timer(true);
		}
	}
	/* Before the call, which may deliver a signal that mutes it again. */
	if (stays_open && gmon_self.thread)
		gmon_timer_mute(&gmon_self.thread->timer, false);

	int error = gmon_next()->pthread_sigmask(how, set, previous);

	if (!error && previous && was_masked)
		sigaddset(previous, GMON_SIGNAL);
	return error;
}

bool gmon_host_signal_masked(void)
{
	return masked;
}

void gmon_host_signal_inherit(bool creator_masked)
{
	sigset_t current;

	if (creator_masked)
		masked = true;
	gmon_next()->pthread_sigmask(SIG_BLOCK, NULL, &current);
	if (sigismember(&current, GMON_SIGNAL))
		gmon_host_signal_mask(SIG_SETMASK, &current, NULL);
}
