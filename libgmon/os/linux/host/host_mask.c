/* SPDX-License-Identifier: MIT */
#include "os/linux/host/host_mask.h"

#include "os/linux/host/host_action.h"
#include "os/linux/sampling/tick_timer.h"
#include "os/process.h"
#include <string.h>

/* The host believes that it blocks our signal in this thread, but the kernel has not been told. */
static GMON_THREAD_LOCAL volatile bool recorded;

static void mute_own_timer(bool muted)
{
	struct gmon_timer *timer = gmon_own_timer;

	if (timer && timer->muted != muted && gmon_process_is_owner())
		gmon_timer_mute(timer, muted);
}

/* Blocks or unblocks for real.  Returns whether the signal was blocked. */
static bool really(int how, gmon_sigset set)
{
	gmon_sigset previous = 0;

	GMON_SYSCALL(rt_sigprocmask, how, &set, &previous, sizeof(set));
	return previous & GMON_SIGNAL_BIT(GMON_SIGNAL);
}

static bool really_blocked(void)
{
	return really(SIG_BLOCK, 0);
}

/* For a host that blocks our signal.  Returns whether the kernel is to be told. */
static bool block(void)
{
	/* Whoever blocked it, perhaps the kernel for a handler, will undo that. */
	if (really_blocked() || !gmon_process_is_owner())
		return true;
	recorded = gmon_host_action_is_idle();
	mute_own_timer(!recorded);
	return !recorded;
}

/* This comes before the kernel is told, which may deliver a signal whose handler blocks again. */
static void unblock(void)
{
	if (recorded && gmon_process_is_owner())
		recorded = false;
	mute_own_timer(false);
}

int gmon_host_mask_change(__typeof__(sigprocmask) *next, int how, const sigset_t *set,
			  sigset_t *previous)
{
	bool was_recorded = recorded;
	bool listed = set && sigismember(set, GMON_SIGNAL);
	sigset_t adjusted = { 0 };

	if (listed && (how == SIG_BLOCK || how == SIG_SETMASK)) {
		/* musl passes sets that are no larger than the kernel's. */
		memcpy(&adjusted, set, sizeof(gmon_sigset));
		if (!block())
			sigdelset(&adjusted, GMON_SIGNAL);
		set = &adjusted;
	} else if (listed ? how == SIG_UNBLOCK : set && how == SIG_SETMASK) {
		unblock();
	} else if (gmon_own_timer && gmon_own_timer->muted) {
		mute_own_timer(really_blocked());
	}

	int error = next(how, set, previous);

	if (!error && previous && was_recorded)
		sigaddset(previous, GMON_SIGNAL);
	return error;
}

bool gmon_host_mask_is_recorded(void)
{
	return recorded;
}

void gmon_host_mask_defer(siginfo_t *info, ucontext_t *context)
{
	long pid = GMON_SYSCALL(getpid, 0, 0, 0, 0);

	mute_own_timer(true);
	sigaddset(&context->uc_sigmask, GMON_SIGNAL);
	recorded = false;
	if (info->si_code == SI_TKILL)
		GMON_SYSCALL(rt_tgsigqueueinfo, pid, GMON_SYSCALL(gettid, 0, 0, 0, 0), GMON_SIGNAL,
			     info);
	else if (GMON_SYSCALL(rt_sigqueueinfo, pid, GMON_SIGNAL, info, 0))
		/* Only the main thread may pass on another sender's details. */
		GMON_SYSCALL(kill, pid, GMON_SIGNAL, 0, 0);
}

void gmon_host_mask_review(void)
{
	if (!recorded || gmon_host_action_is_idle() || !gmon_process_is_owner())
		return;
	mute_own_timer(true);
	really(SIG_BLOCK, GMON_SIGNAL_BIT(GMON_SIGNAL));
	recorded = false;
}

void gmon_host_mask_inherit(bool creator_recorded)
{
	if (creator_recorded)
		recorded = true;
	if (really_blocked() && gmon_host_action_is_idle()) {
		recorded = true;
		mute_own_timer(false);
		really(SIG_UNBLOCK, GMON_SIGNAL_BIT(GMON_SIGNAL));
	}
	gmon_host_mask_review();
}
