/* SPDX-License-Identifier: MIT */
#include "control.h"

#include <inttypes.h>
#include <pthread.h>

#include "lock.h"
#include "message.h"
#include "output.h"
#include "sampler.h"
#include "settings.h"
#include "thread.h"

static enum state {
	CLOSED,
	RUNNING,
	PAUSED, /* by moncontrol */
	STOPPED, /* by monitor */
} state;

/* The first profile counts as automatic until it closes or monitor is called. */
static bool automatic = true;

static void update_timers(void)
{
	bool wanted = state != CLOSED || gmon_profil_is_on();

	gmon_sampler_run(wanted ? gmon_settings()->rate_hz : 0);
}

static void enter(enum state next)
{
	state = next;
	update_timers();
	gmon_profile_record(state == RUNNING);
}

/*
 * The lock is not held across fork, which waits for locks of the host's whose
 * holders may be waiting for ours.  So another thread may have been in the
 * middle of a move, and the child trusts nothing but the state itself.
 */
void gmon_control_enter_child(void)
{
	gmon_lock_reset();
	if (!gmon_lock())
		return;
	gmon_threads_forget();
	gmon_profil_forget_threads();
	gmon_profile_abandon();
	gmon_output_enter_child();
	enter(state);
	gmon_unlock();
	gmon_thread_self();
}

/* Ordinary. */
static void initialize(void)
{
	pthread_atfork(NULL, NULL, gmon_control_enter_child);
	if (!gmon_lock())
		return;
	gmon_message_init();
	gmon_output_init();
	gmon_unlock();
}
GMON_RUN_FIRST(initialize);

static void select_range(struct gmon_range range, bool filter_calls)
{
	if (!gmon_profile_select(range, filter_calls))
		gmon_message("the range 0x%" PRIxPTR " to 0x%" PRIxPTR
			     " holds no code of the executable; "
			     "give run-time addresses, the lower one first",
			     range.low, range.high);
}

void gmon_control_open(struct gmon_range range)
{
	if (state != CLOSED)
		return;

	const struct gmon_settings *settings = gmon_settings();
	bool paused = automatic && !settings->start;

	gmon_profile_reset(settings->rate_hz);
	select_range(range, false);
	if (settings->debug)
		gmon_message("profile open%s, at %u samples per second",
			     paused ? " but paused" : "", settings->rate_hz);
	enter(paused ? PAUSED : RUNNING);
}

void gmon_control_pause(bool paused)
{
	if (state == RUNNING || state == PAUSED)
		enter(paused ? PAUSED : RUNNING);
}

void gmon_control_select(struct gmon_range range)
{
	gmon_profile_record(false);
	if (state == CLOSED || automatic)
		gmon_profile_reset(gmon_settings()->rate_hz);
	automatic = false;
	select_range(range, true);
	enter(RUNNING);
}

static void save_and_enter(enum state next)
{
	if (state == CLOSED)
		return;
	automatic = false;
	enter(next);
	gmon_output_save(gmon_profile_gather());
}

void gmon_control_stop(void)
{
	save_and_enter(STOPPED);
}

void gmon_control_close(void)
{
	save_and_enter(CLOSED);
}

void gmon_control_profil(const struct gmon_profil_buffer *buffer)
{
	gmon_profil_set(buffer);
	update_timers();
}
