/* SPDX-License-Identifier: MIT */
#include "control.h"

#include <inttypes.h>

#include "arch/hook_control.h"
#include "base/message.h"
#include "base/settings.h"
#include "common/agent/launch.h"
#include "os/control_lock.h"
#include "os/events.h"
#include "os/file.h"
#include "os/own_image.h"
#include "os/process.h"
#include "os/runtime_instance.h"
#include "os/valgrind.h"
#include "record/collector.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/paths.h"
#include "record/process_record.h"
#include "record/record.h"
#include "record/record_lock.h"
#include "record/selection.h"
#include "record/threads.h"
#include "write/classic.h"
#include "write/output.h"

static const struct gmon_range all_code = { 0, UINTPTR_MAX };

static enum gmon_profile_state state;

/* The first profile counts as automatic until it is saved or monitor is called. */
static bool automatic = true;

/* These two are for a process that gmon-run has launched. */
static bool ignores_children, closes_at_exit;

/* Runs one step under both locks.  Fails in a process that does not own the profile. */
static bool run_locked(void (*step)(void *), void *argument)
{
	if (!gmon_control_lock())
		return false;
	gmon_process_prepare();
	gmon_with_record_lock(step, argument);
	gmon_control_unlock();
	return true;
}

/* The calling thread joins the profile after unlocking, when its own signal mask is back. */
void gmon_control_run(void (*step)(void *), void *argument)
{
	if (!run_locked(step, argument))
		return;
	gmon_thread_self();
	GMON_TELL_COLLECTORS(after_open, ());
}

static void note_surroundings(void *unused)
{
	(void)unused;
	gmon_error_output_note();
	gmon_paths_init();
}

/* Ordinary. */
static void initialize(void)
{
	static bool is_done;

	if (is_done || gmon_is_spare_copy())
		return;
	is_done = true;
	gmon_process_start();
	gmon_process_prepare();
	gmon_with_record_lock(note_surroundings, NULL);
}
GMON_RUN_FIRST(initialize);

static void enter(enum gmon_profile_state next)
{
	state = next;
	if (state == GMON_PROFILE_RUNNING)
		gmon_process_record_flag(GMON_PROCESS_FINISHED, false);
	GMON_TELL_COLLECTORS(set_state, (state));
}

/* Drops everything gathered so far, and selects all code. */
static void start_over(void)
{
	bool was_closed = state == GMON_PROFILE_CLOSED;

	if (!was_closed)
		enter(GMON_PROFILE_PAUSED);
	gmon_paths_init();
	gmon_record_restart(gmon_settings()->rate_hz, was_closed);
	gmon_select(all_code);
	gmon_classic_reset();
	GMON_TELL_COLLECTORS(start, (was_closed));
}

static bool ends_in_library(struct gmon_range range)
{
	return range.low < range.high && gmon_record_ensure() &&
	       (gmon_module_at(range.low) || gmon_module_at(range.high - 1));
}

/* Adds the range to the histogram of gmon.out, and warns if it holds no code. */
static void cover(struct gmon_range range, bool with_callees)
{
	if (!gmon_classic_cover(range, with_callees) && !ends_in_library(range))
		gmon_message("the range 0x%" PRIxPTR " to 0x%" PRIxPTR " holds no code; "
			     "give run-time addresses, the lower one first",
			     range.low, range.high);
}

static void open_profile(void *range)
{
	if (state != GMON_PROFILE_CLOSED)
		return;

	const struct gmon_settings *settings = gmon_settings();
	bool paused = automatic && !settings->start;

	start_over();
	cover(*(const struct gmon_range *)range, false);
	if (settings->debug)
		gmon_message("profile open%s, at %u samples per second",
			     paused ? " but paused" : "", settings->rate_hz);
	enter(paused ? GMON_PROFILE_PAUSED : GMON_PROFILE_RUNNING);
}

void gmon_control_open(struct gmon_range range)
{
	gmon_control_run(open_profile, &range);
}

static void pause_profile(void *argument)
{
	bool paused = *(bool *)argument;

	enter(paused ? GMON_PROFILE_PAUSED : GMON_PROFILE_RUNNING);
}

/* Programs call this often, so a call that changes nothing spares itself the record lock. */
void gmon_control_pause(bool paused)
{
	if (!gmon_control_lock())
		return;
	if (state == (paused ? GMON_PROFILE_RUNNING : GMON_PROFILE_PAUSED))
		gmon_with_record_lock(pause_profile, &paused);
	gmon_control_unlock();
}

static void save_and_enter(void *next)
{
	if (state == GMON_PROFILE_CLOSED)
		return;
	automatic = false;
	enter(*(enum gmon_profile_state *)next);

	struct gmon_save save = { .is_last = state == GMON_PROFILE_CLOSED };

	GMON_FOR_EACH_THREAD (thread)
		gmon_thread_record_look_up_name(&thread->record, thread->tid);
	GMON_TELL_COLLECTORS(save, (&save));
	gmon_process_record_flag(GMON_PROCESS_FINISHED, true);
	gmon_output_save(&save);
}

void gmon_control_close(void)
{
	enum gmon_profile_state next = GMON_PROFILE_CLOSED;

	GMON_TELL_COLLECTORS(before_close, ());
	if (run_locked(save_and_enter, &next))
		GMON_TELL_COLLECTORS(after_close, ());
}

/* For a program that has opened a profile without a startup object. */
static void close_with_library(void)
{
	if (!closes_at_exit && !gmon_is_spare_copy())
		gmon_control_close();
}
GMON_RUN_LAST(close_with_library);

static void select_range(void *argument)
{
	const struct gmon_range *range = argument;

	/* A profile that is kept goes on running, or other threads' calls would be lost. */
	if (state == GMON_PROFILE_CLOSED || automatic)
		start_over();
	automatic = false;
	gmon_select(*range);
	cover(*range, true);
	enter(GMON_PROFILE_RUNNING);
}

void gmon_control_select(struct gmon_range range)
{
	enum gmon_profile_state next = GMON_PROFILE_STOPPED;

	if (range.low)
		gmon_control_run(select_range, &range);
	else
		gmon_control_run(save_and_enter, &next);
}

static void open_launched(void *argument)
{
	const struct gmon_launch *launch = argument;
	struct gmon_range range = all_code;

	ignores_children = !launch->follows_children;
	gmon_record_join(launch);
	if (!launch->is_first)
		gmon_paths_enter_child();
	open_profile(&range);
}

static void close_at_exit(void *unused)
{
	(void)unused;
	gmon_control_close();
}

GMON_EXPORT void gmon_launch_start(const struct gmon_launch *given)
{
	struct gmon_launch launch = *given;

	closes_at_exit = gmon_process_launched(close_at_exit);
	initialize();
	gmon_control_run(open_launched, &launch);
}

GMON_EXPORT void gmon_launch_add_library(uintptr_t address)
{
	gmon_modules_meet_if_temporary(address);
}

/* A startup object's call, and whether the answer is to open, or to close, the profile. */
struct module_call {
	struct gmon_hook_control *control;
	bool answer;
};

static bool is_in_executable(const struct gmon_hook_control *control)
{
	return gmon_range_has(gmon_image()->code, control->hooks_start);
}

/* A library opens the first profile, but never one that the program has closed. */
static void attach(void *argument)
{
	struct module_call *call = argument;

	gmon_valgrind_ignore_races(call->control, sizeof(*call->control));
	gmon_hooks_attach(call->control);
	gmon_modules_trust(gmon_hooks_code(call->control), true);
	call->answer = gmon_image_is_executable() && (is_in_executable(call->control) || automatic);
}

GMON_EXPORT bool gmon_module_attach(struct gmon_hook_control *control)
{
	struct module_call call = { control, false };

	run_locked(attach, &call);
	return call.answer;
}

/* At exit, the destructors of libraries run after the executable's.  The last module closes. */
static void detach(void *argument)
{
	static bool is_exiting;
	struct module_call *call = argument;

	gmon_hooks_detach(call->control);
	gmon_modules_trust(gmon_hooks_code(call->control), false);
	is_exiting |= is_in_executable(call->control);
	call->answer = is_exiting && !gmon_hooks_any_attached();
}

GMON_EXPORT bool gmon_module_detach(struct gmon_hook_control *control)
{
	struct module_call call = { control, false };

	run_locked(detach, &call);
	return call.answer;
}

bool gmon_on_thread(void)
{
	return gmon_thread_join();
}

void gmon_on_thread_end(void)
{
	struct gmon_thread *thread = gmon_self;

	if (!thread)
		return;
	GMON_TELL_COLLECTORS(thread_end, (thread));
	gmon_thread_record_end(&thread->record);
}

static void review_modules(void *unused)
{
	(void)unused;
	gmon_modules_review();
}

void gmon_on_library_closed(void)
{
	gmon_with_record_lock(review_modules, NULL);
}

static void note_sudden_exit(void *unused)
{
	(void)unused;
	GMON_TELL_COLLECTORS(sudden_exit, ());
	gmon_process_record_flag(GMON_PROCESS_EXITED, true);
}

/* Saving takes the control lock, whose holder a signal handler may have interrupted. */
void gmon_on_sudden_exit(void)
{
	if (gmon_record_exists() && state != GMON_PROFILE_CLOSED)
		gmon_with_record_lock(note_sudden_exit, NULL);
}

static void start_child(void *unused)
{
	(void)unused;
	gmon_record_abandon();
	gmon_classic_forget();
	GMON_TELL_COLLECTORS(fork_child, ());
	enter(ignores_children ? GMON_PROFILE_CLOSED : state);
}

/*
 * The child keeps the state and the selection, and has gathered nothing.  Our locks are not held
 * across fork, which waits for locks of the host's whose holders may be waiting for ours.  So
 * another thread may have been in the middle of a step, and the child trusts nothing else.
 */
void gmon_on_fork_child(void)
{
	if (!gmon_control_lock())
		return;
	/* Taking the record lock tells the collectors, which must not find the parent's thread. */
	gmon_threads_forget();
	gmon_record_lock_reset();
	gmon_with_record_lock(start_child, NULL);
	gmon_control_unlock();
	gmon_thread_self();
}
