/* SPDX-License-Identifier: MIT */
#include "control.h"

#include <pthread.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/control_lock.h"
#include "os/copies.h"
#include "os/file.h"
#include "os/linux/next.h"
#include "os/linux/sample_clocks.h"
#include "os/linux/signal_stack.h"
#include "os/own_image.h"
#include "os/valgrind.h"
#include "profile.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/paths.h"
#include "record/record.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "sample/sampler.h"
#include "trace/process/process_trace.h"

static enum state {
	CLOSED,
	RUNNING,
	PAUSED, /* by moncontrol */
	STOPPED, /* by monitor */
} state;

/* The first profile counts as automatic until it closes or monitor is called. */
static bool automatic = true;

static bool ignores_children;

/* What may wait for the loader's lock is done before the record lock is taken. */
static void with_record_lock(void (*step)(void *), void *argument)
{
	gmon_image();
	gmon_with_record_lock(step, argument);
}

static void read_settings(void *rate_hz)
{
	*(unsigned *)rate_hz = gmon_settings()->clock == GMON_CLOCK_NONE ? 0 :
									   gmon_settings()->rate_hz;
}

static void update_timers(void)
{
	unsigned rate_hz = 0;

	if (state != CLOSED || gmon_profil_is_on())
		with_record_lock(read_settings, &rate_hz);
	gmon_sampler_run(rate_hz);
}

static void enter(enum state next)
{
	state = next;
	gmon_profile_record(state == RUNNING);
	/* Calls that are open still end while it is paused. */
	gmon_hooks_trace(state != CLOSED && gmon_settings()->trace.mode != GMON_TRACE_OFF);
}

static void start_child(void *unused)
{
	(void)unused;
	gmon_profile_abandon();
	enter(ignores_children ? CLOSED : state);
}

/*
 * The lock is not held across fork, which waits for locks of the host's whose
 * holders may be waiting for ours.  So another thread may have been in the
 * middle of a move, and the child trusts nothing but the state itself.
 */
void gmon_control_enter_child(void)
{
	gmon_control_lock_reset();
	gmon_record_lock_reset();
	if (!gmon_control_lock())
		return;
	gmon_threads_forget();
	gmon_profil_forget_threads();
	gmon_with_record_lock(start_child, NULL);
	update_timers();
	gmon_control_unlock();
	if (gmon_thread_self())
		gmon_clocks_start_thread(&gmon_self->timer);
}

static void note_surroundings(void *unused)
{
	(void)unused;
	gmon_error_output_note();
	gmon_paths_init();
	gmon_signal_stacks_init();
}

/* Ordinary. */
static void initialize(void)
{
	static bool is_done;

	if (is_done || gmon_is_spare_copy())
		return;
	is_done = true;
	gmon_valgrind_ignore_own_races();
	pthread_atfork(NULL, NULL, gmon_control_enter_child);
	gmon_thread_records_init();
	with_record_lock(note_surroundings, NULL);
}
GMON_RUN_FIRST(initialize);

static void open_profile(void *range)
{
	const struct gmon_settings *settings = gmon_settings();
	bool paused = automatic && !settings->start;

	gmon_profile_reset(true);
	gmon_profile_select(*(struct gmon_range *)range, false);
	if (settings->debug)
		gmon_message("profile open%s, at %u samples per second",
			     paused ? " but paused" : "", settings->rate_hz);
	enter(paused ? PAUSED : RUNNING);
}

void gmon_control_open(struct gmon_range range)
{
	if (state != CLOSED)
		return;
	with_record_lock(open_profile, &range);
	update_timers();
}

static void join_run(void *launch)
{
	gmon_record_join(launch);
	if (!((const struct gmon_launch *)launch)->is_first)
		gmon_paths_enter_child();
}

void gmon_control_launch(struct gmon_launch launch)
{
	gmon_next();
	initialize();
	ignores_children = !launch.follows_children;
	with_record_lock(join_run, &launch);
	gmon_control_open((struct gmon_range){ 0, UINTPTR_MAX });
}

static void pause_profile(void *paused)
{
	enter(*(bool *)paused ? PAUSED : RUNNING);
}

void gmon_control_pause(bool paused)
{
	if (state == (paused ? RUNNING : PAUSED))
		with_record_lock(pause_profile, &paused);
}

static void pause_trace(void *paused)
{
	gmon_trace_set_paused(GMON_PAUSED_BY_REQUEST, *(bool *)paused);
}

void gmon_control_pause_trace(bool paused)
{
	with_record_lock(pause_trace, &paused);
}

static void select_range(void *range)
{
	/* A profile that is kept must not stop, or other threads' calls would be lost. */
	if (state == CLOSED || automatic) {
		gmon_profile_record(false);
		gmon_profile_reset(state == CLOSED);
	}
	automatic = false;
	gmon_profile_select(*(struct gmon_range *)range, true);
	enter(RUNNING);
}

void gmon_control_select(struct gmon_range range)
{
	with_record_lock(select_range, &range);
	update_timers();
}

static void save(void *next)
{
	automatic = false;
	enter(*(enum state *)next);
	gmon_profile_save(state == CLOSED);
}

static void save_and_enter(enum state next)
{
	if (state == CLOSED)
		return;
	with_record_lock(save, &next);
	update_timers();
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

static bool is_executable(const struct gmon_hook_control *gate)
{
	return gmon_range_has(gmon_image()->code, gate->hooks_start);
}

static void attach(void *gate)
{
	gmon_valgrind_ignore_races(gate, sizeof(struct gmon_hook_control));
	gmon_hooks_attach(gate);
	gmon_modules_trust(gmon_hooks_code(gate), true);
}

/* A library opens the first profile, but never one that the program has closed. */
bool gmon_control_attach(struct gmon_hook_control *gate)
{
	with_record_lock(attach, gate);
	return gmon_image_is_executable() && (is_executable(gate) || automatic);
}

static void detach(void *gate)
{
	gmon_hooks_detach(gate);
	gmon_modules_trust(gmon_hooks_code(gate), false);
}

/* At exit, the destructors of libraries run after those of the executable. */
bool gmon_control_detach(struct gmon_hook_control *gate)
{
	static bool is_exiting;

	with_record_lock(detach, gate);
	is_exiting |= is_executable(gate);
	return is_exiting && !gmon_hooks_any_attached();
}
