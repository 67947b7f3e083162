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

static GMON_THREAD_LOCAL bool locked_for_fork;

static void before_fork(void)
{
	locked_for_fork = gmon_lock();
}

static void after_fork_in_parent(void)
{
	if (locked_for_fork)
		gmon_unlock();
}

static void after_fork_in_child(void)
{
	if (!locked_for_fork)
		return;
	gmon_process_claim();
	gmon_threads_forget();
	gmon_profil_forget_threads();
	gmon_profile_restart();
	gmon_output_enter_child();
	gmon_unlock();
	gmon_thread_self();
}

/* Ordinary.  No lock is held: fork holds libc's own while it asks for ours. */
static void watch_forks(void)
{
	gmon_process_id();
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
	if (gmon_lock()) {
		gmon_output_init();
		gmon_unlock();
	}
}
GMON_RUN_FIRST(watch_forks);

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
